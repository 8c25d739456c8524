#include "io/surface_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "geometry/triangulate_loop.hpp"
#include "io/model_faces.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

constexpr std::string_view surface_size_remedy = "Decimate it, or save it as binary.";

void check_cells(const std::filesystem::path& file, const Polygons& polygons) {
  for (const std::uint32_t corner : polygons.corners) {
    if (corner >= polygons.points.size()) {
      refuse_file(file,
                  fmt::format("the file is truncated or damaged: a face uses a point beyond the {} that "
                              "it has. Export or copy it again.",
                              polygons.points.size()));
    }
  }
  const auto is_id = [](double id) { return std::abs(id) < 2e9; };
  if ((!polygons.face_ids.empty() && polygons.face_ids.size() != polygons.cells.size()) ||
      !std::all_of(polygons.face_ids.begin(), polygons.face_ids.end(), is_id)) {
    refuse_file(file, "the file is damaged: its faces' numbers do not fit its cells. Export it again.");
  }
  std::uint64_t triangles = 0;
  std::size_t start = 0;
  for (const Polygons::Cell& cell : polygons.cells) {
    const std::size_t count = cell.end - std::exchange(start, cell.end);
    triangles += cell.kind != Polygons::Kind::hidden && count > 2 ? count - 2 : 0;
  }
  check_triangle_count(file, triangles);
}

}  // namespace

void check_triangle_count(const std::filesystem::path& file, double count) {
  if (count > most_triangles) {
    refuse_file(file,
                fmt::format("{:.0f} triangles or cells are more than the limit of {}. Decimate the surface.",
                            count, most_triangles));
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

std::uint64_t checked_surface_size(const std::filesystem::path& file) {
  return checked_size(file, most_surface_bytes, surface_size_remedy);
}

std::string surface_bytes(const std::filesystem::path& file) {
  return file_bytes(file, most_surface_bytes, surface_size_remedy);
}

int face_label(const std::filesystem::path& file, geometry::Surface& surface, const std::string& name,
               std::optional<geometry::FaceType> type) {
  if (type && surface.face_types.try_emplace(name, *type).first->second != *type) {
    refuse_file(file, fmt::format("both a wall and a cap are named {:?}. Rename one of them.", name));
  }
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

bool is_better_face_array(std::string_view name, std::string_view best) {
  // SimVascular's, vmtk's, then those of meshers and converters.
  constexpr std::array<std::string_view, 9> known{"modelfaceid",      "cellentityids", "boundaryid",
                                                  "patchid",          "faceid",        "gmshphysical",
                                                  "stlsolidlabeling", "materialindex", "label"};
  return std::ranges::find(known, bare_name(name)) < std::ranges::find(known, bare_name(best));
}

geometry::Surface triangulate(const std::filesystem::path& file, Polygons polygons) {
  check_cells(file, polygons);
  geometry::Surface surface;
  geometry::Mesh& mesh = surface.mesh;
  mesh.points = std::move(polygons.points);
  std::map<int, ModelFace> faces;
  if (bare_name(polygons.face_array) == "modelfaceid") {
    faces = model_faces(file);
  }
  for (const auto& [id, name] : polygons.face_names) {
    faces[id].name = name;
  }
  std::map<int, int> labels;
  std::vector<std::uint32_t> corners;
  for (std::size_t c = 0; c < polygons.cells.size(); ++c) {
    const Polygons::Kind kind = polygons.cells[c].kind;
    corners.assign(polygons.corners_of(c).begin(), polygons.corners_of(c).end());
    if (kind == Polygons::Kind::hidden || corners.size() < 3) {
      continue;
    }
    if (kind == Polygons::Kind::strip || corners.size() == 3) {
      for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
        const geometry::Triangle t{corners[i + i % 2], corners[i + 1 - i % 2], corners[i + 2]};
        // A strip repeats a point to turn a corner.
        if (corners.size() == 3 || (t[0] != t[1] && t[1] != t[2] && t[2] != t[0])) {
          mesh.triangles.push_back(t);
        }
      }
    } else {
      const std::vector<geometry::Triangle> triangles = geometry::triangulate_loop(mesh.points, corners);
      mesh.triangles.insert(mesh.triangles.end(), triangles.begin(), triangles.end());
    }
    const int id = polygons.face_ids.empty() ? 0 : static_cast<int>(polygons.face_ids[c]);
    if (!labels.contains(id)) {
      const auto& [name, type] = faces[id];
      labels[id] = face_label(file, surface, name.empty() ? fmt::format("face_{}", id) : name, type);
    }
    mesh.labels.resize(mesh.triangles.size(), labels[id]);
  }
  return surface;
}

}  // namespace bruit::io
