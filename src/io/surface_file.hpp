// What the readers of surface formats share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "geometry/surface.hpp"
#include "io/input_file.hpp"

namespace bruit::io {

inline constexpr std::uint64_t most_triangles = 50'000'000;
inline constexpr std::size_t most_faces = 10'000;
inline constexpr std::uint64_t most_surface_bytes = std::uint64_t{4} << 30;

// One for each format. read_surface checks the coordinates and names a lone face.
geometry::Surface read_stl(const std::filesystem::path& file);
geometry::Surface read_vtp(const std::filesystem::path& file);
geometry::Surface read_obj(const std::filesystem::path& file);
geometry::Surface read_ply(const std::filesystem::path& file);
geometry::Surface read_vtk_surface(const std::filesystem::path& file);

void check_triangle_count(const std::filesystem::path& file, std::uint64_t count);

std::size_t unused_points(const geometry::Mesh& mesh);

// The whole file, which must be neither empty nor over the limit.
std::string surface_bytes(const std::filesystem::path& file);

// The label of the face with this name, which is added if it is new.
int face_label(const std::filesystem::path& file, geometry::Surface& surface, const std::string& name);

}  // namespace bruit::io
