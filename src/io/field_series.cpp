#include "io/field_series.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <fnmatch.h>
#include <array>

#include "core/error.hpp"
#include "io/complaints.hpp"
#include "io/write_text.hpp"

namespace bruit::io {

namespace fs = std::filesystem;
using geometry::NodeId;

struct FieldSeries::Mesh {
  vtkNew<vtkUnstructuredGrid> grid;
  std::vector<NodeId> nodes;  // of each point
};

namespace {

void join_into_cells(vtkUnstructuredGrid& mesh, const geometry::Voxels& voxels,
                     const std::vector<NodeId>& points) {
  const geometry::Grid& grid = voxels.grid();
  const int corners = grid.size.z == 1 ? 4 : 8;
  // A thin wall may pass between nodes that are all fluid.
  std::vector<bool> walled(voxels.count());
  for (const geometry::Cut& cut : voxels.cuts()) {
    const Int3 link = voxels.links()[cut.link];
    walled[cut.node] = walled[cut.node] || (link.x >= 0 && link.y >= 0 && link.z >= 0);
  }
  vtkNew<vtkCellArray> cells;
  vtkNew<vtkUnsignedCharArray> types;
  if (voxels.count() < 200'000'000) {
    cells->Use32BitStorage();
  }
  std::vector<bool> joined(mesh.GetNumberOfPoints());
  for (const geometry::Span& span : voxels.spans()) {
    for (int x = 0; x < span.length; ++x) {
      std::array<vtkIdType, 8> cell{};
      bool whole = !walled[span.first + x];
      for (int corner = 0; corner < corners && whole; ++corner) {
        const Int3 place =
            span.start + Int3{x, 0, 0} + grid.along_grid(Int3{corner & 1, corner >> 1 & 1, corner >> 2});
        const bool on_grid = place.x < grid.size.x && place.y < grid.size.y && place.z < grid.size.z;
        const NodeId node = on_grid ? voxels.find(place) : geometry::no_node;
        cell[corner] = node == geometry::no_node ? -1 : points[node];
        whole = cell[corner] >= 0;
      }
      if (whole) {
        cells->InsertNextCell(corners, cell.data());
        types->InsertNextValue(corners == 8 ? VTK_VOXEL : VTK_PIXEL);
        std::for_each_n(cell.begin(), corners, [&](vtkIdType point) { joined[point] = true; });
      }
    }
  }
  for (vtkIdType point = 0; point < mesh.GetNumberOfPoints(); ++point) {
    if (!joined[point]) {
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

FieldSeries::FieldSeries(fs::path folder, const geometry::Voxels& voxels, const std::vector<bool>& hidden,
                         double metres, bool single_precision)
    : folder_(std::move(folder)), single_precision_(single_precision), mesh_(std::make_unique<Mesh>()) {
  vtkNew<vtkPoints> positions;
  positions->SetDataTypeToDouble();
  std::vector<NodeId> points(voxels.count(), geometry::no_node);
  for (const geometry::Span& span : voxels.spans()) {
    for (int x = 0; x < span.length; ++x) {
      if (!hidden[span.first + x]) {
        const Vec3 position = voxels.grid().position(span.start + Int3{x, 0, 0}) / metres;
        points[span.first + x] =
            static_cast<NodeId>(positions->InsertNextPoint(position.x, position.y, position.z));
        mesh_->nodes.push_back(span.first + x);
      }
    }
  }
  mesh_->grid->SetPoints(positions);
  join_into_cells(*mesh_->grid, voxels, points);
}

FieldSeries::~FieldSeries() = default;

void FieldSeries::write(double time, const std::vector<Field>& fields) {
  for (const Field& field : fields) {
    single_precision_ ? attach<vtkFloatArray>(*mesh_->grid, field, mesh_->nodes)
                      : attach<vtkDoubleArray>(*mesh_->grid, field, mesh_->nodes);
  }
  const std::string name = fmt::format("fields/frame_{:05}.vtu", frames_++);
  std::error_code ignored;
  fs::create_directory(folder_ / "fields", ignored);

  const Complaints complaints;
  vtkNew<vtkXMLUnstructuredGridWriter> writer;
  writer->SetInputData(mesh_->grid);
  writer->SetFileName((folder_ / name).c_str());
  writer->SetHeaderTypeToUInt64();
  writer->EncodeAppendedDataOff();
  writer->SetCompressorTypeToZLib();
  writer->SetCompressionLevel(1);
  if (writer->Write() == 0 || writer->GetErrorCode() != 0 || complaints.any()) {
    throw ResourceError(
        fmt::format("{}: cannot be written; check that the disk has room", (folder_ / name).string()));
  }
  listing_ += fmt::format("    <DataSet timestep=\"{:.12g}\" file=\"{}\"/>\n", time, name);
  write_text(folder_ / "fields.pvd",
             "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n" +
                 listing_ + "  </Collection>\n</VTKFile>\n");
}

void FieldSeries::remove_from(const fs::path& folder) {
  fs::remove(folder / "fields.pvd");
  if (!fs::is_directory(folder / "fields")) {
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "fields")) {
    if (fnmatch("frame_[0-9][0-9][0-9][0-9][0-9].vtu", entry.path().filename().c_str(), 0) == 0) {
      fs::remove(entry);
    }
  }
  if (fs::is_empty(folder / "fields")) {
    fs::remove(folder / "fields");
  }
}

}  // namespace bruit::io
