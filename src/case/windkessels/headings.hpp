// What the headings of a table of Windkessels say: "Rp_dyn_s_per_cm5", "C (mL/mmHg)", "distal_pressure_pa".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "case/units.hpp"

namespace bruit {

struct Heading {
  enum Role { proximal, compliance, distal, distal_pressure, x, y, z, roles };

  Role role = proximal;
  std::string unit;  // as written, and perhaps empty
};

// None for a column of anything else.
std::optional<Heading> parse_heading(std::string_view text);

// The size in SI of a unit as headings write it, where "Pa_s_m3" leaves out the division. None if it is no
// such unit.
std::optional<double> heading_unit(std::string_view unit, const Dimension& dimension);

// How well a heading suits the column of names: 0 is best, and none if it does not.
std::optional<int> rank_as_name(std::string_view text);

}  // namespace bruit
