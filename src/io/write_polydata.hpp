// Surfaces and lines with values at their points, as VTK's .vtp.
#pragma once

#include "geometry/surface.hpp"
#include "io/voxel_file.hpp"

namespace bruit::io {

// Points are written in units of `metres`. Both throw ResourceError if the disk is full.
void write_surface(const std::filesystem::path& file, const geometry::Mesh& mesh, double metres,
                   const std::vector<Field>& fields);
// The fields run through all lines' points.
void write_lines(const std::filesystem::path& file, const std::vector<std::vector<Vec3>>& lines,
                 double metres, const std::vector<Field>& fields);

}  // namespace bruit::io
