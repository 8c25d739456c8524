#include "io/write_polydata.hpp"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>

#include "io/write_vtk.hpp"

namespace bruit::io {
namespace {

void write(const std::filesystem::path& file, vtkPolyData& data, const std::vector<Vec3>& places,
           double metres, const std::vector<Field>& fields) {
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  for (const Vec3& place : places) {
    points->InsertNextPoint(place.x / metres, place.y / metres, place.z / metres);
  }
  data.SetPoints(points);
  for (const Field& field : fields) {
    data.GetPointData()->AddArray(vtk_array<vtkFloatArray>(field, 0, places.size()));
  }
  write_vtk<vtkXMLPolyDataWriter>(file, &data);
}

}  // namespace

void write_surface(const std::filesystem::path& file, const geometry::Mesh& mesh, double metres,
                   const std::vector<Field>& fields) {
  vtkNew<vtkCellArray> cells;
  for (const geometry::Triangle& triangle : mesh.triangles) {
    cells->InsertNextCell({triangle[0], triangle[1], triangle[2]});
  }
  vtkNew<vtkPolyData> data;
  data->SetPolys(cells);
  write(file, *data, mesh.points, metres, fields);
}

void write_lines(const std::filesystem::path& file, const std::vector<std::vector<Vec3>>& lines,
                 double metres, const std::vector<Field>& fields) {
  vtkNew<vtkCellArray> cells;
  std::vector<Vec3> places;
  for (const std::vector<Vec3>& line : lines) {
    cells->InsertNextCell(static_cast<int>(line.size()));
    for (const Vec3& place : line) {
      cells->InsertCellPoint(std::ssize(places));
      places.push_back(place);
    }
  }
  vtkNew<vtkPolyData> data;
  data->SetLines(cells);
  write(file, *data, places, metres, fields);
}

}  // namespace bruit::io
