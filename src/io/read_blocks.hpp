// 2D multi-block grids from Plot3D and structured CGNS files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "blocks/complete_grid.hpp"

namespace bruit::io {

struct StoredGrid {
  std::vector<blocks::Block> blocks;
  std::vector<blocks::PatchRequest> patches;  // each with a block, a side and a range
  std::vector<std::string> warnings;          // of stored boundaries that were left out
};

// CGNS if the name ends in .cgns, and otherwise Plot3D. Of an extruded grid, one plane is kept: its indices
// skip the thin direction, and in the x-z plane z becomes y. The cells have passed check_cells. Throws
// InputError.
StoredGrid read_blocks(const std::filesystem::path& file);

}  // namespace bruit::io
