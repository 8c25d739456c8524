#include "io/surface_file.hpp"

#include <fmt/format.h>
#include <vtkSmartPointer.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLUtilities.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "geometry/triangulate_loop.hpp"
#include "io/vtk_error_observer.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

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
    triangles += cell.kind != Polygons::Kind::other && count > 2 ? count - 2 : 0;
  }
  check_triangle_count(file, triangles);
}

}  // namespace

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

bool FaceArrayChoice::prefers(std::string_view name) {
  // SimVascular's, vmtk's, then those of meshers and converters.
  constexpr std::array<std::string_view, 9> known{"modelfaceid",      "cellentityids", "boundaryid",
                                                  "patchid",          "faceid",        "gmshphysical",
                                                  "stlsolidlabeling", "materialindex", "label"};
  const std::size_t rank = std::find(known.begin(), known.end(), bare_name(name)) - known.begin();
  if (rank >= rank_.value_or(known.size())) {
    return false;
  }
  rank_ = rank;
  return true;
}

geometry::Surface triangulate(const std::filesystem::path& file, Polygons polygons) {
  check_cells(file, polygons);
  geometry::Surface surface;
  geometry::Mesh& mesh = surface.mesh;
  mesh.points = std::move(polygons.points);
  std::map<int, int> labels;
  std::vector<std::uint32_t> corners;
  for (std::size_t c = 0; c < polygons.cells.size(); ++c) {
    const auto [end, kind] = polygons.cells[c];
    corners.assign(polygons.corners.begin() + (c == 0 ? 0 : polygons.cells[c - 1].end),
                   polygons.corners.begin() + end);
    if (kind == Polygons::Kind::other || corners.size() < 3) {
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
      const auto name = polygons.face_names.find(id);
      labels[id] = face_label(file, surface,
                              name != polygons.face_names.end() ? name->second : fmt::format("face_{}", id));
    }
    mesh.labels.resize(mesh.triangles.size(), labels[id]);
  }
  return surface;
}

std::filesystem::path model_file_beside(const std::filesystem::path& surface_file) {
  return std::filesystem::path(surface_file).replace_extension(".mdl");
}

std::map<int, std::string> model_face_names(const std::filesystem::path& surface_file) {
  const std::filesystem::path file = model_file_beside(surface_file);
  if (!std::filesystem::is_regular_file(file)) {
    return {};
  }
  // SimVascular may write <format> beside <model>, which XML forbids, so only the model is parsed.
  const std::string text = surface_bytes(file);
  const std::string model = text.substr(std::min(text.find("<model"), text.size()));
  const VtkErrorObserver errors;
  const auto root =
      vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromString(model.c_str(), VTK_ENCODING_UTF_8));
  vtkXMLDataElement* faces = root != nullptr ? root->LookupElementWithName("faces") : nullptr;
  if (faces == nullptr) {
    refuse_file(file, "the list of faces cannot be read. Save the model again, or remove this file.");
  }
  std::map<int, std::string> names;
  for (int i = 0; i < faces->GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement* face = faces->GetNestedElement(i);
    const char* name = face->GetAttribute("name");
    int id = 0;
    if (face->GetScalarAttribute("id", id) != 0 && name != nullptr && *name != '\0') {
      names[id] = name;
    }
  }
  return names;
}

}  // namespace bruit::io
