// One lumen from the lumens of several images.
#pragma once

#include "geometry/image.hpp"

namespace bruit::surface {

// Adds the negative voxels of `more` to a field that is negative in the lumen, and which grows to hold both.
// They may be cropped differently, and have their axes in another order or reversed. Throws InputError unless
// their voxels lie on one grid.
void join_mask(geometry::Image& field, const geometry::Image& more);

}  // namespace bruit::surface
