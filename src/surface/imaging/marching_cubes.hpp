// Marching cubes (Lorensen and Cline 1987): the boundary of a field's negative voxels, in the space of their
// indices. Voxels that share only an edge or a corner stay apart.
#pragma once

#include <vector>

#include "surface/connectivity.hpp"
#include "surface/imaging/lumen_field.hpp"

namespace bruit::surface {

// Where the field changes sign between two voxels.
struct Anchor {
  Vec3 point;
  int axis = 0;  // along which they are neighbours
};

struct Contour {
  Mesh mesh;                    // closed and wound outwards, with its points half-way between voxels
  std::vector<Anchor> anchors;  // for each point
};

// The image's border is repeated for a few voxels, so a lumen that touches it is closed well beyond it.
// Throws InputError if there would be too many triangles.
Contour marching_cubes(const Image& field, bool is_mask);

}  // namespace bruit::surface
