// The units that the text above a waveform's numbers names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "case/read_waveform.hpp"

namespace bruit {

struct HeaderLine {
  int number = 0;
  std::string text;
};

// Both go by the line nearest to the numbers that names a unit.
std::optional<StatedUnit> stated_time_unit(const std::vector<HeaderLine>& header);
std::optional<StatedUnit> stated_flow_unit(const std::vector<HeaderLine>& header);

}  // namespace bruit
