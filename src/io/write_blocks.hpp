// A grid of blocks with fields at its nodes, for ParaView.
#pragma once

#include <filesystem>
#include <vector>

#include "geometry/blocks/block_grid.hpp"
#include "io/voxel_file.hpp"

namespace bruit::io {

// Writes NAME.vtm, and a .vts for each block in the folder NAME beside it. Coordinates are multiplied by
// `scale`. Each field holds all blocks' nodes, one block after another. Throws ResourceError if the disk is
// full.
void write_blocks(const std::filesystem::path& file, const geometry::BlockGrid& grid, double scale,
                  const std::vector<Field>& fields, bool single_precision);

}  // namespace bruit::io
