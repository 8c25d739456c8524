// A part's slab of the lattice, and where it meets its neighbours.
#pragma once

#include "geometry/voxels.hpp"
#include "lbm/method/method.hpp"
#include "parallel/halo.hpp"

namespace bruit::lbm {

// Cuts the region into slabs with equal numbers of nodes, and gives this part's. No part sees more than its
// share. Throws InputError if there are too few layers.
geometry::Voxels voxelise_slab(const geometry::Region& region, const geometry::Grid& grid, Lattice lattice,
                               const parallel::Team& team, geometry::Clip clip = {});

struct NodeRange {
  geometry::NodeId first = 0;
  geometry::NodeId end = 0;
};

// The slots of the populations that cross the cuts. An even step leaves them in the nodes' own slots, from
// where they go to the neighbours' ghosts. An odd step leaves them in ghosts, from where they go back.
struct Seams {
  std::vector<parallel::Route> own;
  std::vector<parallel::Route> ghosts;
  NodeRange inner;  // the nodes with no link to a ghost, and any ghosts on a side without a neighbour
  // The nodes that those slots belong to.
  std::vector<parallel::Route> own_nodes = {};
  std::vector<parallel::Route> ghost_nodes = {};
};

Seams find_seams(const geometry::Voxels& voxels, std::int32_t stride, const parallel::Team& team);

}  // namespace bruit::lbm
