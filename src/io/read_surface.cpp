#include "io/read_surface.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "io/surface_file.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using geometry::Surface;

struct Format {
  std::string_view extension;
  Surface (*read)(const fs::path&);
};

constexpr std::array formats{Format{".stl", read_stl}, Format{".vtp", read_vtp}};

const Format* format_of(const fs::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  const auto* format =
      std::find_if(formats.begin(), formats.end(), [&](const Format& f) { return f.extension == extension; });
  return format == formats.end() ? nullptr : format;
}

std::string known_extensions() {
  std::string text;
  for (const Format& format : formats) {
    text += fmt::format("{}{}", text.empty() ? "" : " or ", format.extension);
  }
  return text;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  // SimVascular keeps the walls at the top and the caps one level down.
  for (const fs::path& level : {folder / "mesh-surfaces", folder}) {
    if (!fs::is_directory(level)) {
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(level)) {
      // macOS leaves a hidden ._ file beside each one that it copies.
      const bool hidden = entry.path().filename().string().starts_with('.');
      if (!hidden && !entry.is_directory() && format_of(entry.path()) != nullptr) {
        files.push_back(entry.path());
      }
    }
  }
  if (files.empty()) {
    refuse_file(folder,
                fmt::format("the folder holds no {} file. Give the one that does.", known_extensions()));
  }
  std::sort(files.begin(), files.end());
  return files;
}

Surface read_file(const fs::path& file) {
  if (!fs::is_regular_file(file)) {
    refuse_file(file, "there is no such file or folder. Check the path.");
  }
  const Format* format = format_of(file);
  if (format == nullptr) {
    refuse_file(file,
                fmt::format("this is not a known kind of surface. Export it as {}.", known_extensions()));
  }
  Surface surface = format->read(file);
  if (surface.mesh.triangles.empty()) {
    refuse_file(file, "the file holds no triangles. Export the vessel's surface, not its lines or points.");
  }
  for (const Vec3& point : surface.mesh.points) {
    if (!std::isfinite(dot(point, point))) {
      refuse_file(file,
                  fmt::format("the point ({}, {}, {}) is not finite. Repair the surface and export it again.",
                              point.x, point.y, point.z));
    }
  }
  if (surface.face_names.size() == 1) {
    surface.face_names[0] = file.stem().string();
  }
  return surface;
}

void append(Surface& whole, const Surface& part) {
  std::vector<int> labels;
  labels.reserve(part.face_names.size());
  for (const std::string& name : part.face_names) {
    labels.push_back(face_label(whole, name));
  }
  geometry::Mesh& mesh = whole.mesh;
  const auto first = static_cast<std::uint32_t>(mesh.points.size());
  mesh.points.insert(mesh.points.end(), part.mesh.points.begin(), part.mesh.points.end());
  for (std::size_t t = 0; t < part.mesh.triangles.size(); ++t) {
    const geometry::Triangle& triangle = part.mesh.triangles[t];
    mesh.triangles.push_back({first + triangle[0], first + triangle[1], first + triangle[2]});
    mesh.labels.push_back(labels[part.mesh.labels[t]]);
  }
}

}  // namespace

Surface read_surface(const std::vector<fs::path>& files_or_folders) {
  if (files_or_folders.empty()) {
    throw InputError("The list of surface files is empty. Give a file or a folder.");
  }
  std::vector<Surface> parts;
  std::uint64_t triangles = 0;
  try {
    for (const fs::path& path : files_or_folders) {
      for (const fs::path& file : fs::is_directory(path) ? files_in(path) : std::vector{path}) {
        parts.push_back(read_file(file));
        triangles += parts.back().mesh.triangles.size();
        check_triangle_count(file, triangles);
      }
    }
  } catch (const fs::filesystem_error& error) {
    refuse_file(error.path1(),
                fmt::format("{}. Check the path and its permissions.", error.code().message()));
  }
  // Of two copies of a face the first keeps its name, and a file's stem says more than a number.
  std::stable_partition(parts.begin(), parts.end(),
                        [](const Surface& part) { return part.face_names.size() == 1; });
  Surface whole;
  for (const Surface& part : parts) {
    append(whole, part);
  }
  return whole;
}

}  // namespace bruit::io
