#include "io/write_blocks.hpp"

#include <vtkDataArray.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkStructuredGrid.h>
#include <vtkXMLMultiBlockDataReader.h>

#include "io/field_series.hpp"
#include "sample_blocks.hpp"
#include "support/files.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using geometry::Block;
using testing::ElementsAre;
using testing::HasSubstr;

class WriteBlocks : public testing::Test {
 protected:
  WriteBlocks() {
    for (const Block& block : grid.blocks) {
      for (std::size_t k = 0; k < block.x.size(); ++k) {
        fields[0].values.insert(fields[0].values.end(), {block.x[k], block.y[k], 7});
      }
    }
  }

  test::Scratch scratch;
  geometry::BlockGrid grid{samples(2), {}, {}};
  std::vector<Field> fields{{"velocity", 3, {}}};
};

TEST_F(WriteBlocks, KeepsEachValueAtItsNode) {
  for (const bool single_precision : {false, true}) {
    write_blocks(scratch.path() / "flow.vtm", grid, 1000, fields, single_precision);
    vtkNew<vtkXMLMultiBlockDataReader> reader;
    reader->SetFileName((scratch.path() / "flow.vtm").c_str());
    reader->Update();
    auto* whole = vtkMultiBlockDataSet::SafeDownCast(reader->GetOutput());
    ASSERT_EQ(whole->GetNumberOfBlocks(), 2);
    auto* mesh = vtkStructuredGrid::SafeDownCast(whole->GetBlock(1));
    ASSERT_EQ(mesh->GetNumberOfCells(), 15);
    vtkDataArray* velocity = mesh->GetPointData()->GetArray("velocity");
    EXPECT_EQ(velocity->GetDataTypeSize(), single_precision ? 4 : 8);
    for (int node = 0; node < 24; ++node) {
      EXPECT_EQ(mesh->GetPoint(node)[0], 1000 * grid.blocks[1].x[node]);
      EXPECT_EQ(velocity->GetComponent(node, 1), grid.blocks[1].y[node]);
    }
  }
}

TEST_F(WriteBlocks, ReportsAFileThatCannotBeWritten) {
  scratch.write("piece/piece_1.vts/in_the_way", "");
  scratch.write("index.vtm/in_the_way", "");
  EXPECT_THROW(write_blocks(scratch.path() / "piece.vtm", grid, 1, fields, true), ResourceError);
  EXPECT_THROW(write_blocks(scratch.path() / "index.vtm", grid, 1, fields, true), ResourceError);
}

TEST_F(WriteBlocks, ASeriesListsItsFramesAndRemovesOnlyFrames) {
  FieldSeries series(scratch.path(), {});
  series.write(0.5, grid, 1, fields, true);
  series.write(1.5, grid, 1, fields, true);
  series.remove_others();
  EXPECT_THAT(test::contents(scratch.path() / "fields.pvd"),
              HasSubstr(R"(timestep="1.5" file="fields/frame_00001.vtm")"));
  EXPECT_TRUE(fs::exists(scratch.path() / "fields/frame_00001/frame_00001_1.vts"));
  const fs::path notes = scratch.write("fields/frame_00001/notes.txt", "mine");
  FieldSeries(scratch.path(), {}).remove_others();
  EXPECT_THAT(std::vector<fs::path>(fs::recursive_directory_iterator(scratch.path() / "fields"), {}),
              ElementsAre(notes.parent_path(), notes));
}

}  // namespace
}  // namespace bruit::io
