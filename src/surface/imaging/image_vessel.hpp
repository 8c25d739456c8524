// From a segmentation or a level set to a closed vessel, with an opening wherever it leaves the image.
#pragma once

#include <vector>

#include "surface/closing/close_vessel.hpp"
#include "surface/imaging/lumen_field.hpp"

namespace bruit::surface {

// In the image's frame and unit. A piece of lumen at one of the `wanted` points is kept, however small.
// docs/images.md gives the rules.
geometry::VesselSurface image_vessel(LumenField field, const std::vector<Vec3>& wanted = {},
                                     const Reading& reading = {});

}  // namespace bruit::surface
