// Obstacles that reach a vessel's openings or its wall.
#pragma once

#include "geometry/surface.hpp"

namespace bruit::surface {

// An obstacle that passes through an opening ends there, and leaves a hole in it. One that touches the wall
// there only lessens its area. The vessel's volume and its wetted mesh then leave out what is in the wall, or
// in another obstacle.
void fit_obstacles(geometry::VesselSurface& vessel);

}  // namespace bruit::surface
