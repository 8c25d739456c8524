// The nodes along a block's sides, and how messages name them.
#pragma once

#include <cstddef>
#include <string>

#include "geometry/blocks/block_grid.hpp"

namespace bruit::geometry {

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

}  // namespace bruit::geometry
