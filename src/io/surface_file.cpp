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

std::string surface_bytes(const std::filesystem::path& file) {
  return file_bytes(file, most_surface_bytes, "Decimate it, or save it as binary.");
}

int face_label(geometry::Surface& surface, const std::string& name) {
  std::vector<std::string>& names = surface.face_names;
  const auto label = static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  if (label == names.size()) {
    names.push_back(name);
  }
  return static_cast<int>(label);
}

}  // namespace bruit::io
