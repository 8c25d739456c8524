#include "io/read_surface_array.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include "core/short_list.hpp"
#include "io/surface_file.hpp"
#include "io/vtk_reading.hpp"
#include "io/words.hpp"
#include "io/xml_reader.hpp"

namespace bruit::io {
namespace {

// With whether it is at the points.
std::pair<vtkDataArray*, bool> find_array(const std::filesystem::path& file, vtkPolyData& data,
                                          const std::string& name) {
  std::vector<std::string> names;
  for (vtkFieldData* arrays : std::array<vtkFieldData*, 2>{data.GetPointData(), data.GetCellData()}) {
    for (int k = 0; k < arrays->GetNumberOfArrays(); ++k) {
      vtkDataArray* array = arrays->GetArray(k);
      if (array == nullptr || array->GetName() == nullptr || array->GetNumberOfComponents() != 1) {
        continue;
      }
      if (array->GetName() == name) {
        return {array, arrays == data.GetPointData()};
      }
      names.push_back(fmt::format("\"{}\"", array->GetName()));
    }
  }
  refuse_file(file, fmt::format("there is no array of single numbers named \"{}\". The file has {}.", name,
                                names.empty() ? "none" : short_list(names)));
}

void take_array(const std::filesystem::path& file, vtkPolyData& data, const std::string& name,
                SurfaceArray& found) {
  const auto [array, is_at_points] = find_array(file, data, name);
  for (vtkIdType point = 0; point < data.GetNumberOfPoints(); ++point) {
    const double* place = data.GetPoint(point);
    found.mesh.points.push_back({place[0], place[1], place[2]});
  }
  vtkNew<vtkIdList> corners;
  for (vtkIdType cell = data.GetNumberOfVerts() + data.GetNumberOfLines(); cell < data.GetNumberOfCells();
       ++cell) {
    data.GetCellPoints(cell, corners);
    for (vtkIdType last = 2; last < corners->GetNumberOfIds(); ++last) {
      const std::array<vtkIdType, 3> order = {data.GetCellType(cell) == VTK_TRIANGLE_STRIP ? last - 2 : 0,
                                              last - 1, last};
      geometry::Triangle& triangle = found.mesh.triangles.emplace_back();
      Vec3& values = found.values.emplace_back();
      for (int k = 0; k < 3; ++k) {
        triangle[k] = static_cast<std::uint32_t>(corners->GetId(order[k]));
        values[k] = array->GetComponent(is_at_points ? triangle[k] : cell, 0);
      }
    }
  }
}

}  // namespace

SurfaceArray read_surface_array(const std::filesystem::path& file, const std::string& name) {
  if (!is_keyword(file.extension().string(), ".vtp")) {
    refuse_file(file, "arrays are read from .vtp files. Export the surface with its array as one.");
  }
  // That reader checks the file's counts and cells.
  const geometry::Mesh checked = read_vtp(file).mesh;
  SurfaceArray found;
  const VtkReading reading(file, "VTK PolyData");
  const auto work = [&] {
    vtkNew<XmlReader<vtkXMLPolyDataReader>> reader;
    reading.read_header(*reader);
    reading.read_data(*reader, static_cast<double>(checked.points.size() + checked.triangles.size()), 2000);
    take_array(file, *reader->GetOutput(), name, found);
  };
  reading.run(work, [&](Pipe& pipe) { pipe.carry(found.mesh.points, found.mesh.triangles, found.values); });
  return found;
}

}  // namespace bruit::io
