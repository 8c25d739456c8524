// A box on its grid.
#pragma once

#include <memory>

#include "geometry/box_region.hpp"
#include "models/box/case.hpp"

namespace bruit::box {

struct Shapes {
  std::shared_ptr<const geometry::Shape> lumen;  // or null
  std::vector<geometry::BoxRegion::Part> obstacles;
  // The widest way through the lumen, where it is narrowest and widest; or the box's smallest walled side.
  double narrowest = 0;
  double widest = 0;
  double smallest_feature = 0;  // of that and the obstacles
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

Shapes load_shapes(const Case& setup);

// Nodes lie on sides with the rule of Zou and He or Neumann's, and up to a cell inside the others.
bool has_nodes_on(const Box& box, int side);

// The largest spacing, from `wanted` down to about a quarter of it, that divides every length that it must.
std::optional<double> dividing_spacing(const Box& box, double wanted);

// This part's slab. Throws InputError if the spacing does not fit a length that it must divide, or leaves an
// obstacle unseen.
geometry::Voxels voxelise_box(const Case& setup, const Shapes& shapes, double spacing, lbm::Lattice lattice,
                              const parallel::Team& team);

// Throws InputError for an inlet whose flow has no way out. Gives whether the fluid is all one piece.
bool check_passage(const Case& setup, const geometry::Voxels& voxels, const parallel::Team& team);

}  // namespace bruit::box
