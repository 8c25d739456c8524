// Whether the fluid in a box joins its inlets to its outlets.
#pragma once

#include "case/case.hpp"
#include "geometry/voxels.hpp"

namespace bruit::study {

// Throws InputError for an inlet whose flow has no way out. Gives whether the fluid is all one piece.
// Needs the voxels of the whole box.
bool check_passage(const Case& setup, const geometry::Voxels& voxels);

}  // namespace bruit::study
