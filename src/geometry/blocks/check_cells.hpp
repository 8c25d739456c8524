// Whether blocks are fit to compute on.
#pragma once

#include <vector>

#include "geometry/blocks/block_grid.hpp"

namespace bruit::geometry {

inline constexpr double most_grid_nodes = 400e6;

// Throws InputError, naming the first cell that is folded or not finite, or has no area or an edge of no
// length. A cell may be concave.
void check_cells(const std::vector<Block>& blocks);

}  // namespace bruit::geometry
