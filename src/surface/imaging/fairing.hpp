// A smooth wall from a contour, in the space of the voxels' indices.
#pragma once

#include "surface/imaging/marching_cubes.hpp"

namespace bruit::surface {

// A level set's wall stays on its anchors. A mask's loses its steps.
Mesh fair(Contour contour, bool is_mask);

// Moves a closed mesh outwards, by a distance that is small beside its triangles.
void offset_along_normals(Mesh& mesh, double distance);

}  // namespace bruit::surface
