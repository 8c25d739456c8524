// From a segmentation or a level set to a closed vessel, with an opening wherever it leaves the image.
#pragma once

#include <vector>

#include "geometry/imaging/lumen_field.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry {

// In the image's frame and unit. A piece of lumen at one of the `wanted` points is kept, however small.
// docs/surfaces.md gives the rules.
VesselSurface image_vessel(imaging::LumenField field, const std::vector<Vec3>& wanted = {});

}  // namespace bruit::geometry
