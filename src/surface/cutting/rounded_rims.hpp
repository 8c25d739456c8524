// Flat ends whose rims were rounded off, by marching cubes or by smoothing.
#pragma once

#include "geometry/surface.hpp"

namespace bruit::surface {

// Such an end passes for wall, or for a cap that is narrower than its vessel. Each is cut off just behind its
// rim, with a note. For a surface without faces: all its openings are numbered afresh.
geometry::VesselSurface trim_rounded_rims(geometry::VesselSurface vessel);

}  // namespace bruit::surface
