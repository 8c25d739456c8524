// The same nodes in more blocks.
#pragma once

#include "blocks/block_grid.hpp"

namespace bruit::blocks {

// The highest power of two that divides every block's cell counts and the ends of every stretch.
int coarsening_factor(const BlockGrid& grid);

// Cuts every block into pieces_i x pieces_j, which follow each other with i running fastest. They are as
// even as they can be while the coarsening factor stays as high as it can. Throws InputError if a block has
// too few cells.
BlockGrid split_grid(const BlockGrid& grid, int pieces_i, int pieces_j);

}  // namespace bruit::blocks
