// Fields written in parts, as VTK's readers and surface filters see them.
#include "io/voxel_file.hpp"

#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkGeometryFilter.h>
#include <vtkIdList.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <array>

#include "geometry/box_region.hpp"
#include "geometry/tube_shape.hpp"
#include "io/read_results.hpp"
#include "io/write_text.hpp"
#include "parallel/launch.hpp"
#include "support/files.hpp"
#include "support/parts_reader.hpp"

namespace bruit::io {
namespace {

// A part's first layer for each part, and then the number of layers.
using LayerStarts = std::vector<int>;
// Each is its sorted corners.
using CellCorners = std::vector<std::vector<std::array<double, 3>>>;

struct VoxelScene {
  geometry::Grid grid;
  std::vector<geometry::Tube> obstacles = {};
  int hidden_layers = 0;  // the last ones, as in an outlet's extension

  // Gives the frame's file. Its "place" is each node's position, and its "label" is another at each node.
  std::filesystem::path write(const test::Scratch& folder, const LayerStarts& starts) const {
    std::vector<Int3> links = {{0, 0, 0}};
    for (const Int3& link :
         {Int3{1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, -1, 0}, {0, 0, 1}, {0, 1, 1}, {1, 0, 1}}) {
      if (link.z == 0 || grid.size.z > 1) {
        links.insert(links.end(), {link, -link});
      }
    }
    std::vector<geometry::BoxRegion::Part> solids;
    solids.reserve(obstacles.size());
    for (const geometry::Tube& tube : obstacles) {
      solids.push_back(std::make_shared<geometry::TubeShape>(std::vector{tube}));
    }
    const geometry::BoxRegion region(grid.along_space(grid.size.as<double>()), nullptr, solids);
    std::vector<std::string> pieces(starts.size() - 1);
    for (std::size_t part = 0; part < pieces.size(); ++part) {
      pieces[part] = fmt::format("part_{}.vtu", part);
    }
    parallel::run_as_threads(static_cast<int>(pieces.size()), [&](const parallel::Team& team) {
      const geometry::Voxels voxels(region, grid, links, {starts[team.part()], starts[team.part() + 1]});
      std::vector<bool> hidden(voxels.count());
      std::vector<Field> fields = {{"place", 3, {}}, {"label", 1, {}}};
      for (geometry::NodeId node = 0; node < voxels.count(); ++node) {
        hidden[node] = voxels.place(node)[grid.layer_axis()] >= grid.layers() - hidden_layers;
        if (const Vec3 at = voxels.position(node); voxels.owns(node)) {
          fields[0].values.insert(fields[0].values.end(), {at.x, at.y, at.z});
          fields[1].values.push_back(dot(at, Vec3{1, 100, 10'000}));
        }
      }
      VoxelFile mesh({{voxels, hidden}}, team, 1, false);
      mesh.write(folder.path() / pieces[team.part()], {fields});
      if (team.leads()) {
        write_text(folder.path() / "frame.pvtu", mesh.index_text(pieces));
      }
    });
    return folder.path() / (pieces.size() == 1 ? pieces[0] : "frame.pvtu");
  }
};

template <class Reader>
vtkSmartPointer<vtkUnstructuredGrid> grid_in(const std::filesystem::path& file) {
  vtkNew<Reader> reader;
  reader->SetFileName(file.c_str());
  reader->Update();
  return reader->GetOutput();
}

CellCorners cells_without_ghosts(vtkDataSet& data) {
  CellCorners cells;
  vtkNew<vtkIdList> ids;
  vtkUnsignedCharArray* ghosts = data.GetCellGhostArray();
  for (vtkIdType cell = 0; cell < data.GetNumberOfCells(); ++cell) {
    if (ghosts == nullptr || ghosts->GetValue(cell) == 0) {
      data.GetCellPoints(cell, ids);
      cells.emplace_back(ids->GetNumberOfIds());
      for (vtkIdType k = 0; k < ids->GetNumberOfIds(); ++k) {
        data.GetPoint(ids->GetId(k), cells.back()[k].data());
      }
      std::ranges::sort(cells.back());
    }
  }
  std::ranges::sort(cells);
  return cells;
}

// vtkDataSetSurfaceFilter passes on the faces of ghost cells with their mark, and leaves their removal to the
// viewer.
template <class Filter>
CellCorners outer_faces(vtkUnstructuredGrid* grid) {
  vtkNew<Filter> filter;
  filter->SetInputData(grid);
  filter->Update();
  filter->GetOutput()->RemoveGhostCells();
  return cells_without_ghosts(*filter->GetOutput());
}

void expect_the_same_arrays(const PointFields& found, const PointFields& wanted) {
  ASSERT_FALSE(wanted.points.empty());
  EXPECT_TRUE(found.points == wanted.points);
  ASSERT_EQ(found.fields.size(), 2);
  EXPECT_TRUE(found.fields[0].values == wanted.points);
  EXPECT_TRUE(found.fields[1].values == wanted.fields.at(1).values);
}

void expect_no_cut(const VoxelScene& scene, const std::vector<LayerStarts>& splits) {
  const test::Scratch alone;
  const std::filesystem::path whole_file = scene.write(alone, {0, scene.grid.layers()});
  const auto whole = grid_in<test::GridReader>(whole_file);
  const CellCorners faces = outer_faces<vtkGeometryFilter>(whole);
  ASSERT_FALSE(faces.empty());
  for (const LayerStarts& starts : splits) {
    SCOPED_TRACE(fmt::format("parts from layers {}", fmt::join(starts, ", ")));
    const test::Scratch folder;
    const std::filesystem::path file = scene.write(folder, starts);
    const auto joined = grid_in<test::PartsReader>(file);
    EXPECT_TRUE(cells_without_ghosts(*joined) == cells_without_ghosts(*whole));
    EXPECT_TRUE(outer_faces<vtkGeometryFilter>(joined) == faces);
    EXPECT_TRUE(outer_faces<vtkDataSetSurfaceFilter>(joined) == faces);
    // Filters interpolate from ghost points too.
    vtkDataArray* places = joined->GetPointData()->GetArray("place");
    ASSERT_NE(places, nullptr);
    for (vtkIdType k = 0; k < 3 * joined->GetNumberOfPoints(); ++k) {
      ASSERT_EQ(places->GetComponent(k / 3, k % 3), joined->GetPoint(k / 3)[k % 3]);
    }
    expect_the_same_arrays(read_fields(file), read_fields(whole_file));
  }
}

const std::vector<LayerStarts> splits_of_twelve = {{0, 6, 12},
                                                   {0, 4, 8, 12},
                                                   {0, 1, 12},
                                                   {0, 2, 12},
                                                   {0, 10, 12},
                                                   {0, 11, 12},
                                                   {0, 2, 4, 6, 8, 10, 12},
                                                   {0, 1, 3, 5, 7, 9, 11, 12},
                                                   {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}};

// The rod's steps put faces in the planes of cuts, and the flap passes between nodes.
VoxelScene box_with_rod_and_flap() {
  return {
      {{0.5, 0.5, 0.5}, 1, {8, 7, 12}},
      {{"rod", {{2, 2, 1.2}, {6, 5, 7.3}}, {1.7, 1.7}}, {"flap", {{4, 3, 8.8}, {4, 3, 9.2}}, {2.6, 2.6}}}};
}

TEST(VoxelFile, ABoxInPartsHasOnlyItsSixSides) {
  const test::Scratch folder;
  const auto joined =
      grid_in<test::PartsReader>(VoxelScene{{{}, 1, {4, 5, 12}}}.write(folder, {0, 4, 8, 12}));
  EXPECT_EQ(cells_without_ghosts(*joined).size(), 3 * 4 * 11);
  EXPECT_EQ(outer_faces<vtkGeometryFilter>(joined).size(), 2 * (3 * 4 + 3 * 11 + 4 * 11));
}

TEST(VoxelFile, PartsOfAnyThicknessShowNoCut) {
  expect_no_cut(box_with_rod_and_flap(), splits_of_twelve);
}

TEST(VoxelFile, PartsThatAreHiddenOrSolidShowNoCut) {
  VoxelScene scene = box_with_rod_and_flap();
  scene.hidden_layers = 4;
  expect_no_cut(scene, splits_of_twelve);
  // One layer is left between the dam and the side, whose nodes are in no cell.
  expect_no_cut({scene.grid, {{"dam", {{4, 3, 1.1}, {4, 3, 5.9}}, {20, 20}}}}, splits_of_twelve);
}

TEST(VoxelFile, PeriodicPartsShowNoCut) {
  VoxelScene scene = box_with_rod_and_flap();
  scene.grid.periodic = {true, true, true};
  expect_no_cut(scene, splits_of_twelve);
  scene.grid.size.z = 4;
  scene.obstacles = {{"rod", {{2, 2, 1.2}, {6, 5, 2.3}}, {1.1, 1.1}}};
  expect_no_cut(scene, {{0, 2, 4}, {0, 1, 4}, {0, 3, 4}, {0, 1, 2, 3, 4}});
}

TEST(VoxelFile, FlatPartsShowNoCut) {
  for (const bool periodic : {false, true}) {
    expect_no_cut({{{0.5, 0.5, 0}, 1, {8, 12, 1}, {0, 1, 2}, {periodic, periodic, false}},
                   {{"post", {{4, 5, -1}, {4, 5, 1}}, {2.7, 2.7}}}},
                  splits_of_twelve);
  }
}

// Version 0.1.0 wrote ghost points only after a part's own, and no ghost cells.
TEST(VoxelFile, PartsWithoutGhostCellsStillRead) {
  const test::Scratch folder;
  const auto piece = [&](const std::string& name, const std::string& heights, const std::string& ghosts,
                         const std::string& points) {
    folder.write(name, fmt::format(R"(<VTKFile type="UnstructuredGrid" version="1.0"><UnstructuredGrid>
      <Piece NumberOfPoints="2" NumberOfCells="1"><PointData>
      <DataArray type="UInt8" Name="vtkGhostType" format="ascii">{}</DataArray>
      <DataArray type="Float64" Name="height" format="ascii">{}</DataArray></PointData>
      <Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">{}</DataArray></Points>
      <Cells><DataArray type="Int32" Name="connectivity" format="ascii">0</DataArray>
      <DataArray type="Int32" Name="offsets" format="ascii">1</DataArray>
      <DataArray type="UInt8" Name="types" format="ascii">1</DataArray></Cells>
      </Piece></UnstructuredGrid></VTKFile>)",
                                   ghosts, heights, points));
  };
  piece("first.vtu", "1 2", "0 1", "0 0 1 0 0 2");
  piece("second.vtu", "2 3", "0 0", "0 0 2 0 0 3");
  const PointFields found =
      read_fields(folder.write("frame.pvtu", R"(<VTKFile type="PUnstructuredGrid" version="1.0">
    <PUnstructuredGrid GhostLevel="0"><Piece Source="first.vtu"/><Piece Source="second.vtu"/></PUnstructuredGrid>
    </VTKFile>)"));
  EXPECT_THAT(found.points, testing::ElementsAre(0, 0, 1, 0, 0, 2, 0, 0, 3));
  ASSERT_EQ(found.fields.size(), 1);
  EXPECT_THAT(found.fields[0].values, testing::ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace bruit::io
