// A plane channel driven by a force, on one CPU thread and on one to three parts.
#pragma once

#include <string>
#include <vector>

#include "study/crew.hpp"

namespace bruit::study {

struct ChannelRow {
  static constexpr int steps = 20000;

  std::string lattice;
  std::int64_t nodes = 0;
  std::string device;
  int parts = 1;
  std::int64_t timed_steps = 0;  // fewer than `steps` if the row is scaled up from them
  double seconds = 0;
};

// With `nodes`, only at about that size.
std::vector<ChannelRow> time_channels(const Crew& crew, double nodes,
                                      const std::vector<std::string>& overrides);
std::string channel_text(const std::vector<ChannelRow>& rows);

}  // namespace bruit::study
