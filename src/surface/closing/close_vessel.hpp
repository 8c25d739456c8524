// From the triangles in users' files to a closed, oriented vessel with its openings.
#pragma once

#include "geometry/surface.hpp"

namespace bruit::surface {

// Works in the file's unit, and depends neither on it nor on the triangles' order or winding. Obstacles
// inside the lumen are wound inwards and count against the volume. Throws InputError, with the place, for a
// surface that cannot be made watertight. docs/surfaces.md gives the rules.
geometry::VesselSurface close_vessel(geometry::Surface surface);

}  // namespace bruit::surface
