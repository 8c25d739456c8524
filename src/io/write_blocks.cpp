#include "io/write_blocks.hpp"

#include <fmt/core.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkStructuredGrid.h>
#include <vtkXMLMultiBlockDataWriter.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/write_vtk.hpp"

namespace bruit::io {
namespace {

template <class Array>
void attach(vtkStructuredGrid& mesh, const Field& field, std::size_t first_node) {
  mesh.GetPointData()->AddArray(vtk_array<Array>(field, first_node, mesh.GetNumberOfPoints()));
}

}  // namespace

void write_blocks(const std::filesystem::path& file, const geometry::BlockGrid& grid, double scale,
                  const std::vector<Field>& fields, bool single_precision) {
  std::size_t nodes = 0;
  for (const geometry::Block& block : grid.blocks) {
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
    const geometry::Block& block = grid.blocks[b];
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

}  // namespace bruit::io
