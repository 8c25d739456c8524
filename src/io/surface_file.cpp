#include "io/surface_file.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bruit::io {

void check_triangle_count(const std::filesystem::path& file, std::uint64_t count) {
  if (count > most_triangles) {
    refuse_file(file, fmt::format("{} triangles are more than the limit of {}. Decimate the surface.", count,
                                  most_triangles));
  }
}

std::size_t unused_points(const geometry::Mesh& mesh) {
  std::vector<bool> used(mesh.points.size(), false);
  for (const geometry::Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t point : triangle) {
      used[point] = true;
    }
  }
  return std::count(used.begin(), used.end(), false);
}

std::string surface_bytes(const std::filesystem::path& file) {
  return file_bytes(file, most_surface_bytes, "Decimate it, or save it as binary.");
}

int face_label(const std::filesystem::path& file, geometry::Surface& surface, const std::string& name) {
  std::vector<std::string>& names = surface.face_names;
  const auto label = static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  if (label == names.size()) {
    names.push_back(name);
  }
  if (names.size() > most_faces) {
    refuse_file(
        file, fmt::format("there are more faces than the limit of {}. Merge those of the wall.", most_faces));
  }
  return static_cast<int>(label);
}

}  // namespace bruit::io
