// A 2D body-fitted grid: structured blocks that meet point for point, and the boundaries around them.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/vec.hpp"

namespace bruit::blocks {

// Either hand will do, but all its cells have the same one.
struct Block {
  int ni = 0;  // nodes, at least 2 each way
  int nj = 0;
  std::vector<double> x;  // i runs fastest
  std::vector<double> y;

  Vec3 at(int i, int j) const { return {x[std::size_t{1} * j * ni + i], y[std::size_t{1} * j * ni + i], 0}; }
};

enum class BlockSide { i_low, i_high, j_low, j_high };

constexpr auto names(BlockSide) {
  return std::to_array<std::string_view>({"i-", "i+", "j-", "j+"});
}

// The nodes from `first` to `last` along a side. Blocks and nodes count from 0 here, and from 1 for users.
struct Stretch {
  int block = 0;
  BlockSide side = BlockSide::i_low;
  int first = 0;
  int last = 0;
};

// Two stretches of the same nodes, listed once. `from` rises, and `to` may fall.
struct Connection {
  Stretch from;
  Stretch to;
  Vec3 shift;  // from the one to the other; zero unless they are periodic
};

// A symmetry line at y = 0 is the axis of an axisymmetric flow.
enum class PatchKind { wall, symmetry, inlet, outlet, farfield, periodic };

constexpr auto names(PatchKind) {
  return std::to_array<std::string_view>({"wall", "symmetry", "inlet", "outlet", "farfield", "periodic"});
}

struct Patch {
  std::string name;
  PatchKind kind = PatchKind::wall;
  std::vector<Stretch> stretches;  // all rising
};

// In a whole grid, each edge on a block's side is in one connection or one patch, and no patch is periodic.
struct BlockGrid {
  std::vector<Block> blocks;
  std::vector<Connection> connections;
  std::vector<Patch> patches;
};

inline constexpr std::array all_sides{BlockSide::i_low, BlockSide::i_high, BlockSide::j_low,
                                      BlockSide::j_high};

constexpr bool runs_along_i(BlockSide side) {
  return side == BlockSide::j_low || side == BlockSide::j_high;
}

inline int edges_on(const Block& block, BlockSide side) {
  return (runs_along_i(side) ? block.ni : block.nj) - 1;
}

// The index into x and y of a side's node, or of the one `depth` lines inside it.
inline std::size_t side_index(const Block& block, BlockSide side, int node, int depth = 0) {
  const std::size_t across = side == BlockSide::i_high   ? block.ni - 1 - depth
                             : side == BlockSide::j_high ? block.nj - 1 - depth
                                                         : depth;
  return runs_along_i(side) ? across * block.ni + node : std::size_t{1} * node * block.ni + across;
}

inline Vec3 side_point(const Block& block, BlockSide side, int node, int depth = 0) {
  const std::size_t index = side_index(block, side, node, depth);
  return {block.x[index], block.y[index], 0};
}

// As users count: "block 1, side j-, nodes 49 to 177".
inline std::string describe(const Stretch& stretch) {
  return "block " + std::to_string(stretch.block + 1) + ", side " +
         std::string(names(stretch.side)[static_cast<int>(stretch.side)]) + ", nodes " +
         std::to_string(stretch.first + 1) + " to " + std::to_string(stretch.last + 1);
}

inline constexpr double most_grid_nodes = 400e6;

// Throws InputError, naming the first cell that is folded or not finite, or has no area or an edge of no
// length. A cell may be concave.
void check_cells(const std::vector<Block>& blocks);

}  // namespace bruit::blocks
