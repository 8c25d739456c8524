#include "io/write_meshes.hpp"

#include <fmt/core.h>
#include <vtkCellArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkStructuredGrid.h>
#include <vtkXMLMultiBlockDataWriter.h>
#include <vtkXMLPolyDataWriter.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/write_vtk.hpp"

namespace bruit::io {
namespace {

template <class Array>
void attach(vtkStructuredGrid& mesh, const Field& field, std::size_t first_node) {
  mesh.GetPointData()->AddArray(vtk_array<Array>(field, first_node, mesh.GetNumberOfPoints()));
}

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

void write_blocks(const std::filesystem::path& file, const blocks::BlockGrid& grid, double scale,
                  const std::vector<Field>& fields, bool single_precision) {
  std::size_t nodes = 0;
  for (const blocks::Block& block : grid.blocks) {
    nodes += block.x.size();
  }
  for (const Field& field : fields) {
    if (field.values.size() != nodes * field.components) {
      throw std::logic_error(fmt::format("the field {} does not fit its grid", field.name));
    }
  }
  vtkNew<vtkMultiBlockDataSet> whole;
  std::size_t first_node = 0;
  for (unsigned b = 0; b < grid.blocks.size(); ++b) {
    const blocks::Block& block = grid.blocks[b];
    vtkNew<vtkPoints> points;
    points->SetDataTypeToDouble();
    points->SetNumberOfPoints(std::ssize(block.x));
    for (vtkIdType node = 0; node < std::ssize(block.x); ++node) {
      points->SetPoint(node, scale * block.x[node], scale * block.y[node], 0);
    }
    vtkNew<vtkStructuredGrid> mesh;
    mesh->SetDimensions(block.ni, block.nj, 1);
    mesh->SetPoints(points);
    for (const Field& field : fields) {
      single_precision ? attach<vtkFloatArray>(*mesh, field, first_node)
                       : attach<vtkDoubleArray>(*mesh, field, first_node);
    }
    whole->SetBlock(b, mesh);
    whole->GetMetaData(b)->Set(vtkCompositeDataSet::NAME(), fmt::format("block {}", b + 1).c_str());
    first_node += block.x.size();
  }
  write_vtk<vtkXMLMultiBlockDataWriter>(file, whole.Get());
}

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
