// The resident schedule on lid-driven cavities: against the other schedules, and as its paper measured it.
#pragma once

#include <string>
#include <vector>

#include "study/worker.hpp"

namespace bruit::study {

struct ResidentRow {
  std::string experiment;
  std::string device;
  std::string lattice;  // its size in nodes
  std::string setting;  // what the experiment varies
  double mflups = 0;
  double step_seconds = 0;
};

std::vector<ResidentRow> time_residents(const compute::Device& device,
                                        const std::vector<std::string>& overrides);
std::string resident_text(const std::vector<ResidentRow>& rows);

}  // namespace bruit::study
