// Specks and cavities in a segmentation.
#pragma once

#include <string>
#include <vector>

#include "geometry/image.hpp"

namespace bruit::geometry::imaging {

// Fills the cavities in a field that is negative in the lumen, and drops the lumen's stray pieces: those
// under a twentieth of the largest, unless they cross the image or lie at one of the `wanted` points. Voxels
// are joined by their faces. Returns the warnings.
std::vector<std::string> tidy_voxels(Image& field, const std::vector<Vec3>& wanted);

}  // namespace bruit::geometry::imaging
