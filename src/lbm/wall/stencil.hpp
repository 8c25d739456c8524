// The shear stress at a point of the wall, as weights on the stresses and pressures of the nodes near it.
//
// The fluid at a wall is at rest, so its momentum balance there fixes how the shear stress t starts to change
// with the distance y from the wall, whose curvature is K:
//
//   dt/dy = grad p + (tr K + K) t
//
// The nodes' stresses are fitted by a line in y with that slope plus a multiple of y^(5/2), and by a plane
// along the wall. That term is the layer's inertia, so no earlier step is needed. A pulse's inertia starts as
// y^2, and that of convection as y^3. The power between them reads both Stokes's and Hiemenz's layers within
// 0.2% from a thickness of two cells on, where y^2 reads them 1% to 2% too low. Other walls keep y^2, with
// which the sums in the checkpoints of version 0.1 were begun.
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
                         const geometry::Site& site, Walls walls);

}  // namespace bruit::lbm
