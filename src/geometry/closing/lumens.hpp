// The warning that a vessel is several separate ones.
#pragma once

#include "geometry/surface.hpp"

namespace bruit::geometry::closing {

// Counts the pieces that have openings. It replaces an earlier warning, which a cut may have made untrue.
void warn_of_several_lumens(VesselSurface& vessel);

}  // namespace bruit::geometry::closing
