// What the fluid touches of a vessel whose obstacles reach into its wall, or into each other.
#pragma once

#include "geometry/surface.hpp"

namespace bruit::geometry {

// The parts of the closed surfaces that bound the fluid, with their labels. They enclose its volume exactly,
// but share no points where one surface meets another.
Mesh wetted(const Mesh& closed);

}  // namespace bruit::geometry
