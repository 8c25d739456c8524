// A coarse picture of a grid with all its levels: cubes of a few cells a side, with the faces between them.
//
// Fluid that a wall divides within a cube makes several blocks. Each place belongs to one block, also where
// two levels overlap. Lengths are in cells of level 0, along the grid's axes.
#pragma once

#include <vector>

#include "geometry/nest.hpp"
#include "lbm/solver.hpp"

namespace bruit::steady {

struct Block {
  Vec3 centre;
  double volume = 0;
  double cell = 1;  // the size of its nodes
  double room = 0;  // the mass that a unit of density adds to them and their followers, in lockstep
};

struct Face {
  int from = 0;
  int to = 0;
  Vec3 area;
};

// Where a block meets the wall or an opening.
struct Side {
  int block = 0;
  int patch = 0;
  Vec3 area;    // outwards
  Vec3 offset;  // from the block's centre
};

// Every part has the same.
struct Blocks {
  std::vector<Block> blocks;
  std::vector<Face> faces;
  std::vector<Side> sides;
};

// The block of one of a part's own nodes.
struct Label {
  int block = -1;       // none in a crevice that no link along an axis leads to
  bool counts = false;  // towards that block, or else it lies in an overlap and only follows it
};

// For each level.
using Labels = std::vector<std::vector<Label>>;

// The fluid is one lumen. `size` is that of a cube, in its own level's cells.
std::pair<Blocks, Labels> make_blocks(const lbm::Solver& solver, const geometry::Nest& nest, int size);

// Of a node of a level.
Vec3 position_of(const Int3& place, int level);

}  // namespace bruit::steady
