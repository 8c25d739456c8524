#include "io/write_meshes.hpp"

#include <vtkDataArray.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkStructuredGrid.h>
#include <vtkXMLMultiBlockDataReader.h>

#include "sample_blocks.hpp"
#include "support/files.hpp"

namespace bruit::io {
namespace {

using blocks::Block;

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
  blocks::BlockGrid grid{samples(2), {}, {}};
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

}  // namespace
}  // namespace bruit::io
