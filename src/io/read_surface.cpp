#include "io/read_surface.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "io/foreign_formats.hpp"
#include "io/model_faces.hpp"
#include "io/read_image.hpp"
#include "io/surface_file.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using geometry::Surface;

struct Format {
  std::string_view extension;
  Surface (*read)(const fs::path&);
};

constexpr std::array formats{Format{".stl", read_stl}, Format{".vtp", read_vtp},
                             Format{".vtu", read_vtu}, Format{".obj", read_obj},
                             Format{".ply", read_ply}, Format{".vtk", read_vtk_surface}};
constexpr std::string_view known_extensions = ".stl, .vtp, .vtu, .obj, .ply or .vtk";

const Format* format_of(const fs::path& file) {
  const auto* format = std::find_if(formats.begin(), formats.end(), [&](const Format& f) {
    return is_keyword(file.extension().string(), f.extension);
  });
  return format == formats.end() ? nullptr : format;
}

[[noreturn]] void refuse_path(const fs::filesystem_error& error) {
  refuse_file(error.path1(), fmt::format("{}. Check the path and its permissions.", error.code().message()));
}

// Its surfaces and images, by name. SimVascular keeps the walls at the top and the caps one level down.
std::vector<fs::path> shapes_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code is_no_folder;
  for (const fs::path& level : {folder / "mesh-surfaces", folder}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(level, is_no_folder)) {
      // macOS leaves a hidden ._ file beside each one that it copies.
      const bool hidden = entry.path().filename().string().starts_with('.');
      if (!hidden && !entry.is_directory() &&
          (format_of(entry.path()) != nullptr || is_image(entry.path()))) {
        files.push_back(entry.path());
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files = shapes_in(folder);
  std::erase_if(files, is_image);
  // SimVascular also keeps the volume mesh there, whose faces the other files give with their names.
  const auto is_grid = [](const fs::path& file) { return format_of(file)->read == read_vtu; };
  if (!std::ranges::all_of(files, is_grid)) {
    std::erase_if(files, is_grid);
  }
  if (files.empty()) {
    refuse_if_foreign(folder, Wanted::surface);
    refuse_file(folder, fmt::format("the folder holds no {} file that can be read. Give the one that does.",
                                    known_extensions));
  }
  return files;
}

// OBJ announces no counts, so points that no face uses are the only sign of a file cut short between lines.
void warn_of_spare_points(const fs::path& file, const geometry::Mesh& mesh,
                          std::vector<std::string>& warnings) {
  if (const std::size_t spare = unused_points(mesh); spare > 0) {
    warnings.push_back(fmt::format("{} has {} points that no face uses. Check that it was not cut short.",
                                   file.filename().string(), spare));
  }
}

Surface read_by_format(const fs::path& file) {
  try {
    if (const Format* format = format_of(file)) {
      return format->read(file);
    }
    refuse_file(
        file,
        fmt::format("this is not a known kind of surface. Export it as {}, or give a segmentation as {}.",
                    known_extensions, image_extensions));
  } catch (const InputError&) {
    refuse_if_foreign(file, Wanted::surface);
    throw;
  }
}

Surface read_file(const fs::path& file, std::vector<std::string>& warnings) {
  if (!fs::is_regular_file(file)) {
    refuse_file(file, "there is no such file or folder. Check the path.");
  }
  Surface surface = read_by_format(file);
  if (surface.mesh.triangles.empty()) {
    refuse_file(file, "the file holds no triangles. Export the vessel's surface, not its lines or points.");
  }
  for (const Vec3& point : surface.mesh.points) {
    // Areas and volumes would overflow.
    if (!(norm(point) < 1e30)) {
      refuse_file(file, fmt::format("the point ({}, {}, {}) is not finite, or absurdly far away. Repair the "
                                    "surface and export it again.",
                                    point.x, point.y, point.z));
    }
  }
  if (format_of(file)->read == read_obj) {
    warn_of_spare_points(file, surface.mesh, warnings);
  }
  return surface;
}

void append(const fs::path& file, Surface& whole, Surface part) {
  std::vector<int> labels;
  labels.reserve(part.face_names.size());
  for (const std::string& name : part.face_names) {
    const auto type = part.face_types.find(name);
    // Names go into case files and results, which are UTF-8.
    std::string valid;
    icu::UnicodeString::fromUTF8(part.face_names.size() == 1 ? file.stem().string() : name)
        .toUTF8String(valid);
    labels.push_back(face_label(file, whole, valid,
                                type == part.face_types.end() ? std::nullopt : std::optional(type->second)));
  }
  for (int& label : part.mesh.labels) {
    label = labels[label];
  }
  whole.mesh.append(part.mesh);
}

}  // namespace

Surface read_surface(const std::vector<fs::path>& files_or_folders, std::vector<std::string>& warnings) {
  if (files_or_folders.empty()) {
    throw InputError("The list of surface files is empty. Give a file or a folder.");
  }
  std::vector<std::pair<fs::path, Surface>> parts;
  std::uint64_t triangles = 0;
  try {
    for (const fs::path& path : files_or_folders) {
      for (const fs::path& file : fs::is_directory(path) ? files_in(path) : std::vector{path}) {
        parts.emplace_back(file, read_file(file, warnings));
        triangles += parts.back().second.mesh.triangles.size();
        check_triangle_count(file, triangles);
      }
    }
  } catch (const fs::filesystem_error& error) {
    refuse_path(error);
  }
  // Of two copies of a face the first keeps its name, and a file's stem says more than a number.
  std::stable_partition(parts.begin(), parts.end(),
                        [](const auto& part) { return part.second.face_names.size() == 1; });
  Surface whole;
  for (auto& [file, part] : parts) {
    append(file, whole, std::move(part));
  }
  return whole;
}

std::vector<fs::path> images_in(const fs::path& folder) {
  const std::vector<fs::path> files = shapes_in(folder);
  return std::ranges::all_of(files, is_image) ? files : std::vector<fs::path>();
}

std::vector<fs::path> files_read_for(const fs::path& given) {
  std::vector<fs::path> files;
  try {
    const std::vector<fs::path> images = images_in(given);
    for (const fs::path& file : !images.empty()           ? images
                                : fs::is_directory(given) ? files_in(given)
                                                          : std::vector{given}) {
      const auto [model, face_names] = model_files_beside(file);
      files.insert(files.end(), {file, model, face_names, detached_voxels(file)});
    }
    std::erase_if(files, [](const fs::path& file) { return !fs::is_regular_file(file); });
  } catch (const fs::filesystem_error& error) {
    refuse_path(error);
  }
  return files;
}

}  // namespace bruit::io
