// Places where a vessel's wall passes through itself.
#pragma once

#include "geometry/surface.hpp"

namespace bruit::surface {

// Throws InputError, with the place. A fold too shallow to change the flow gets a note, and obstacles may
// reach into anything.
void check_self_crossings(geometry::VesselSurface& vessel);

}  // namespace bruit::surface
