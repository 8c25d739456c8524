// A 2D body-fitted grid: structured blocks that meet point for point, and the boundaries around them.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/vec.hpp"

namespace bruit::geometry {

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

}  // namespace bruit::geometry
