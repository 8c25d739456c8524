// An airfoil's section as a list of points.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/vec.hpp"

namespace bruit::blocks {

// From the trailing edge round the nose and back, either way. If the ends differ, a blunt base joins them.
using Outline = std::vector<Vec3>;

inline constexpr std::size_t fewest_outline_points = 9;

// Whether it runs anticlockwise, which is upper surface first.
bool starts_above(const Outline& outline);

// Whether the name is "naca" and four digits, in either case, with or without a blank.
bool is_naca_name(std::string_view name);

// A four-digit section. As in Vassberg and Jameson (2010), the thickness is continued to its zero at
// x = 1.0089304 and the section is scaled back to unit chord. Throws InputError for any other name.
Outline naca_outline(std::string_view name);

// Lower surface first, without repeated points or points across the base, and with the chord from (0, 0) to
// (1, 0). The chord ends midway between the outline's ends. It starts at the origin if that is a point of
// the nose, as in published tables, and else at the farthest point. Throws InputError if it is no airfoil.
// `tilt` gets the angle from the x axis to the chord as it was.
Outline on_unit_chord(Outline outline, double& tilt, std::vector<std::string>& warnings);

// Shears each surface of an outline on its unit chord so that both end at (1, 0).
Outline with_closed_tail(Outline outline);

}  // namespace bruit::blocks
