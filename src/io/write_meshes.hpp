// Grids of blocks, surfaces and lines, with fields at their points, for ParaView.
#pragma once

#include <filesystem>
#include <vector>

#include "blocks/block_grid.hpp"
#include "geometry/surface.hpp"
#include "io/voxel_file.hpp"

namespace bruit::io {

// Writes NAME.vtm, and a .vts for each block in the folder NAME beside it. Coordinates are multiplied by
// `scale`. Each field holds all blocks' nodes, one block after another. Throws ResourceError if the disk is
// full.
void write_blocks(const std::filesystem::path& file, const blocks::BlockGrid& grid, double scale,
                  const std::vector<Field>& fields, bool single_precision);

// Points are written in units of `metres`. Both throw ResourceError if the disk is full.
void write_surface(const std::filesystem::path& file, const geometry::Mesh& mesh, double metres,
                   const std::vector<Field>& fields);
// The fields run through all lines' points.
void write_lines(const std::filesystem::path& file, const std::vector<std::vector<Vec3>>& lines,
                 double metres, const std::vector<Field>& fields);

}  // namespace bruit::io
