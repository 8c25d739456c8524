#include "io/voxel_file.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <array>

#include "core/error.hpp"
#include "io/write_vtk.hpp"

namespace bruit::io {

using geometry::NodeId;

struct VoxelFile::Mesh {
  vtkNew<vtkUnstructuredGrid> grid;
  std::vector<NodeId> nodes;  // of each point, counted from the first that is owned
  std::size_t given = 0;      // nodes whose values go to the part before
  std::size_t taken = 0;
};

namespace {

// `points` has each node's point, if it is shown here.
void join_into_cells(vtkUnstructuredGrid& mesh, const geometry::Voxels& voxels,
                     const std::vector<bool>& hidden, const std::vector<NodeId>& points) {
  const geometry::Grid& grid = voxels.grid();
  const int corners = grid.size.z == 1 ? 4 : 8;
  // A thin wall may pass between nodes that are all fluid.
  std::vector<bool> walled(voxels.count());
  for (const geometry::Cut& cut : voxels.cuts_between(0, voxels.end_owned())) {
    const Int3 link = voxels.links()[cut.link];
    walled[cut.node] = walled[cut.node] || (link.x >= 0 && link.y >= 0 && link.z >= 0);
  }
  vtkNew<vtkCellArray> cells;
  vtkNew<vtkUnsignedCharArray> types;
  if (voxels.count() < 200'000'000) {
    cells->Use32BitStorage();
  }
  std::vector<bool> joined(voxels.count());
  for (const geometry::Span& span : voxels.spans_in({voxels.owned().first - 1, voxels.owned().end})) {
    const bool is_own = voxels.owns(span.first);
    for (int x = 0; x < span.length; ++x) {
      std::array<NodeId, 8> nodes{};
      bool whole = !walled[span.first + x];
      for (int corner = 0; corner < corners && whole; ++corner) {
        const Int3 place =
            span.start + Int3{x, 0, 0} + grid.along_grid(Int3{corner & 1, corner >> 1 & 1, corner >> 2});
        const bool on_grid = place.x < grid.size.x && place.y < grid.size.y && place.z < grid.size.z;
        nodes[corner] = on_grid ? voxels.find(place) : geometry::no_node;
        whole = nodes[corner] != geometry::no_node && !hidden[nodes[corner]];
      }
      std::array<vtkIdType, 8> cell{};
      for (int corner = 0; corner < corners && whole; ++corner) {
        joined[nodes[corner]] = true;
        cell[corner] = points[nodes[corner]];
      }
      if (whole && is_own) {
        cells->InsertNextCell(corners, cell.data());
        types->InsertNextValue(corners == 8 ? VTK_VOXEL : VTK_PIXEL);
      }
    }
  }
  for (NodeId node = voxels.first_owned(), end = voxels.end_owned(); node < end; ++node) {
    if (const vtkIdType point = points[node]; !joined[node] && !hidden[node]) {
      cells->InsertNextCell(1, &point);
      types->InsertNextValue(VTK_VERTEX);
    }
  }
  mesh.SetCells(types, cells);
}

template <class Array>
void attach(vtkUnstructuredGrid& mesh, const Field& field, const std::vector<NodeId>& nodes) {
  vtkNew<Array> array;
  array->SetName(field.name.c_str());
  array->SetNumberOfComponents(field.components);
  array->SetNumberOfTuples(mesh.GetNumberOfPoints());
  auto* target = array->GetPointer(0);
  for (const NodeId node : nodes) {
    target = std::copy_n(&field.values[std::size_t{1} * node * field.components], field.components, target);
  }
  mesh.GetPointData()->AddArray(array);
}

}  // namespace

VoxelFile::VoxelFile(const geometry::Voxels& voxels, const parallel::Team& team,
                     const std::vector<bool>& hidden, double metres, bool single_precision)
    : team_(team), single_precision_(single_precision), mesh_(std::make_unique<Mesh>()) {
  const geometry::Layers shown = {voxels.owned().first,
                                  std::min(voxels.owned().end + 1, voxels.grid().layers())};
  const NodeId first = voxels.first_owned();
  mesh_->given = team.leads() ? 0 : voxels.first_in_layer(shown.first + 1) - first;
  mesh_->taken = voxels.first_in_layer(shown.end) - voxels.end_owned();
  vtkNew<vtkPoints> positions;
  positions->SetDataTypeToDouble();
  vtkNew<vtkUnsignedCharArray> ghosts;
  ghosts->SetName(vtkDataSetAttributes::GhostArrayName());
  std::vector<NodeId> points(voxels.count(), geometry::no_node);
  for (const geometry::Span& span : voxels.spans_in(shown)) {
    const bool is_own = voxels.owns(span.first);
    for (int x = 0; x < span.length; ++x) {
      if (!hidden[span.first + x]) {
        const Vec3 position = voxels.grid().position(span.start + Int3{x, 0, 0}) / metres;
        points[span.first + x] =
            static_cast<NodeId>(positions->InsertNextPoint(position.x, position.y, position.z));
        ghosts->InsertNextValue(is_own ? 0 : vtkDataSetAttributes::DUPLICATEPOINT);
        mesh_->nodes.push_back(span.first + x - first);
      }
    }
  }
  mesh_->grid->SetPoints(positions);
  if (team.parts() > 1) {
    mesh_->grid->GetPointData()->AddArray(ghosts);
  }
  join_into_cells(*mesh_->grid, voxels, hidden, points);
}

VoxelFile::~VoxelFile() = default;

void VoxelFile::write(const std::filesystem::path& file, std::vector<Field> fields) {
  for (Field& field : fields) {
    std::vector<double> beyond(mesh_->taken * field.components);
    team_.pass_back(std::vector(field.values.data(), field.values.data() + mesh_->given * field.components),
                    beyond);
    field.values.insert(field.values.end(), beyond.begin(), beyond.end());
    single_precision_ ? attach<vtkFloatArray>(*mesh_->grid, field, mesh_->nodes)
                      : attach<vtkDoubleArray>(*mesh_->grid, field, mesh_->nodes);
    field = {};
  }
  write_vtk<vtkXMLUnstructuredGridWriter>(file, mesh_->grid.Get());
}

std::string VoxelFile::index_text(const std::vector<std::string>& pieces) const {
  std::string text = R"(<?xml version="1.0"?>
<VTKFile type="PUnstructuredGrid" version="1.0">
  <PUnstructuredGrid GhostLevel="0">
    <PPoints><PDataArray type="Float64" NumberOfComponents="3"/></PPoints>
    <PPointData>
)";
  vtkPointData& data = *mesh_->grid->GetPointData();
  for (int k = 0; k < data.GetNumberOfArrays(); ++k) {
    const int bytes = data.GetArray(k)->GetDataTypeSize();
    text += fmt::format("      <PDataArray type=\"{}{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                        bytes == 1 ? "UInt" : "Float", 8 * bytes, data.GetArrayName(k),
                        data.GetArray(k)->GetNumberOfComponents());
  }
  text += "    </PPointData>\n";
  for (const std::string& piece : pieces) {
    text += fmt::format("    <Piece Source=\"{}\"/>\n", piece);
  }
  return text + "  </PUnstructuredGrid>\n</VTKFile>\n";
}

}  // namespace bruit::io
