// The shear stress at a point of the wall, as weights on the stresses and pressures of the nodes near it.
//
// The fluid at a wall is at rest, so its momentum balance there fixes how the shear stress t starts to change
// with the distance y from the wall, whose curvature is K:
//
//   dt/dy = grad p + (tr K + K) t
//
// The nodes' stresses are fitted by a parabola in y with that slope, and by a plane along the wall. The
// inertia of the layer is in the parabola's bend, so no earlier step is needed.
#pragma once

#include <vector>

#include "geometry/wall/sites.hpp"
#include "lbm/wall/tasks.hpp"

namespace bruit::lbm {

struct WallStencil {
  WallSite site;
  std::vector<WallTerm> terms;  // with the nodes' numbers in the voxels
};

// It reads no `hidden` node, and has no terms if no other is near. The site lies in the part's own layers.
WallStencil wall_stencil(const geometry::Voxels& voxels, const std::vector<bool>& hidden,
                         const geometry::Site& site);

}  // namespace bruit::lbm
