#include "io/surface_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/error.hpp"

namespace bruit::io {

void refuse_surface(const std::filesystem::path& file, std::string_view message) {
  throw InputError(fmt::format("{}: {}", file.string(), message));
}

void check_triangle_count(const std::filesystem::path& file, std::uint64_t count) {
  if (count > most_triangles) {
    refuse_surface(file, fmt::format("{} triangles are more than the limit of {}. Decimate the surface.",
                                     count, most_triangles));
  }
}

std::string surface_bytes(const std::filesystem::path& file) {
  const std::uintmax_t size = std::filesystem::file_size(file);
  if (size == 0) {
    refuse_surface(file, "the file is empty. Export or copy it again.");
  }
  if (size > most_surface_bytes) {
    refuse_surface(file,
                   fmt::format("the file is over the limit of {} GiB. Decimate it, or save it as binary.",
                               most_surface_bytes >> 30));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse_surface(file, "the file cannot be read. Check its permissions.");
  }
  return bytes;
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
