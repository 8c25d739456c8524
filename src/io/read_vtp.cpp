// VTK's XML polygonal data, with SimVascular's or vmtk's faces.
#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUtilities.h>

#include <algorithm>
#include <map>

#include "geometry/span_loop.hpp"
#include "io/complaints.hpp"
#include "io/surface_file.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using geometry::Surface;

[[noreturn]] void refuse_damaged(const fs::path& file) {
  refuse_file(file, "the file is truncated, damaged or not VTK PolyData. Export it again as a .vtp surface.");
}

// VTK allocates whatever the header announces.
void check_announced_size(const fs::path& file, vtkXMLDataElement* root) {
  vtkXMLDataElement* data = root->FindNestedElementWithName("PolyData");
  for (const char* attribute :
       {"NumberOfPoints", "NumberOfVerts", "NumberOfLines", "NumberOfStrips", "NumberOfPolys"}) {
    double total = 0;
    for (int piece = 0; piece < data->GetNumberOfNestedElements(); ++piece) {
      double count = 0;
      data->GetNestedElement(piece)->GetScalarAttribute(attribute, count);
      total += std::abs(count);
    }
    if (total > 3 * most_triangles) {
      refuse_file(file, fmt::format("{} is {:.0f}, beyond the limit of {} triangles. Decimate the surface.",
                                    attribute, total, most_triangles));
    }
  }
}

vtkSmartPointer<vtkPolyData> load(const fs::path& file) {
  const std::string bytes = surface_bytes(file);
  // VTK stops parsing where the appended data start, and so never misses the end.
  if (bytes.rfind("</VTKFile>") == std::string::npos) {
    refuse_damaged(file);
  }
  const Complaints complaints;
  vtkNew<vtkXMLPolyDataReader> reader;
  reader->SetFileName(file.c_str());
  reader->UpdateInformation();
  if (complaints.any()) {
    refuse_damaged(file);
  }
  check_announced_size(file, reader->GetXMLParser()->GetRootElement());
  reader->Update();
  vtkPolyData* data = reader->GetOutput();
  if (complaints.any() || !data->GetPolys()->IsValid() || !data->GetStrips()->IsValid()) {
    refuse_damaged(file);
  }
  return data;
}

// From the SimVascular model beside the surface, if there is one.
std::map<int, std::string> model_face_names(const fs::path& surface_file) {
  const fs::path file = fs::path(surface_file).replace_extension(".mdl");
  if (!fs::is_regular_file(file)) {
    return {};
  }
  // SimVascular may write <format> beside <model>, which XML forbids, so only the model is parsed.
  const std::string text = surface_bytes(file);
  const std::string model = text.substr(std::min(text.find("<model"), text.size()));
  const Complaints complaints;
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

// Appends the triangles of polygons or strips, and the number of the cell that each came from.
void triangulate(const fs::path& file, vtkCellArray* cells, bool strips, vtkIdType first_cell,
                 geometry::Mesh& mesh, std::vector<vtkIdType>& origins) {
  std::vector<std::uint32_t> corners;
  for (vtkIdType cell = 0; cell < cells->GetNumberOfCells(); ++cell) {
    vtkIdType count = 0;
    const vtkIdType* points = nullptr;
    cells->GetCellAtId(cell, count, points);
    const auto known = [&](vtkIdType point) { return static_cast<std::size_t>(point) < mesh.points.size(); };
    if (!std::all_of(points, points + count, known)) {
      refuse_damaged(file);
    }
    corners.assign(points, points + count);
    check_triangle_count(file, mesh.triangles.size() + std::max<vtkIdType>(count - 2, 0));
    if (strips || count <= 3) {
      for (vtkIdType i = 0; i + 2 < count; ++i) {
        mesh.triangles.push_back({corners[i + i % 2], corners[i + 1 - i % 2], corners[i + 2]});
      }
    } else {
      const std::vector<geometry::Triangle> triangles = geometry::span_loop(mesh.points, corners);
      mesh.triangles.insert(mesh.triangles.end(), triangles.begin(), triangles.end());
    }
    origins.resize(mesh.triangles.size(), first_cell + cell);
  }
}

}  // namespace

Surface read_vtp(const fs::path& file) {
  const vtkSmartPointer<vtkPolyData> data = load(file);
  Surface surface;
  geometry::Mesh& mesh = surface.mesh;
  for (vtkIdType i = 0; i < data->GetNumberOfPoints(); ++i) {
    const double* point = data->GetPoint(i);
    mesh.points.push_back({point[0], point[1], point[2]});
  }
  std::vector<vtkIdType> origins;
  const vtkIdType first_polygon = data->GetNumberOfVerts() + data->GetNumberOfLines();
  triangulate(file, data->GetPolys(), false, first_polygon, mesh, origins);
  triangulate(file, data->GetStrips(), true, first_polygon + data->GetNumberOfPolys(), mesh, origins);

  vtkDataArray* ids = data->GetCellData()->GetArray("ModelFaceID");
  const auto names = ids != nullptr ? model_face_names(file) : std::map<int, std::string>{};
  if (ids == nullptr) {
    ids = data->GetCellData()->GetArray("CellEntityIds");
  }
  std::map<int, int> labels;
  for (const vtkIdType cell : origins) {
    const int id = ids != nullptr ? static_cast<int>(ids->GetComponent(cell, 0)) : 0;
    if (!labels.contains(id)) {
      labels[id] = face_label(surface, names.contains(id) ? names.at(id) : fmt::format("face_{}", id));
    }
    mesh.labels.push_back(labels[id]);
  }
  return surface;
}

}  // namespace bruit::io
