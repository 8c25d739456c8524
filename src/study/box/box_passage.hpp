// Whether the fluid in a box joins its inlets to its outlets.
#pragma once

#include "case/case.hpp"
#include "geometry/voxels.hpp"
#include "parallel/team.hpp"

namespace bruit::study {

// Throws InputError for an inlet whose flow has no way out. Gives whether the fluid is all one piece.
bool check_passage(const Case& setup, const geometry::Voxels& voxels, const parallel::Team& team);

}  // namespace bruit::study
