// Images and volume meshes in VTK's formats, and what keeps VTK's readers from doing harm.
#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkIntArray.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLImageDataWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <csignal>
#include <numeric>

#include "io/child_process.hpp"
#include "io/read_image.hpp"
#include "io/read_surface.hpp"
#include "support/files.hpp"
#include "support/mutations.hpp"
#include "support/stored_numbers.hpp"
#include "surface/closing/close_vessel.hpp"

namespace bruit::io::vtk_test {
namespace {

using test::stored;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

const std::filesystem::path faults = BRUIT_FAULTS "/shapes/formats";

// Every image is 2 x 3 x 4 voxels, numbered from -3.
std::vector<float> voxels() {
  std::vector<float> values(24);
  std::iota(values.begin(), values.end(), -3);
  return values;
}

// Turned a quarter about z, and mirrored.
std::string vti(const char* where, const char* extent, const char* start, const char* spacing = "0.5 2 3") {
  return fmt::format(R"(<VTKFile type="ImageData" version="1.0"><ImageData WholeExtent="{1}" Origin="{2}"
    Spacing="{4}" Direction="0 -1 0 1 0 0 0 0 -1"><Piece Extent="{1}"><{0}>
    <DataArray type="Int16" Name="mask" format="ascii">{3}</DataArray></{0}></Piece></ImageData></VTKFile>)",
                     where, extent, start, fmt::join(voxels(), " "), spacing);
}

std::string legacy_image(Encoding encoding, const char* size = "2 3 4") {
  return fmt::format(
             "# vtk DataFile Version 3.0\nx\n{}\nDATASET STRUCTURED_POINTS\nDIMENSIONS {}\nSPACING 1 2 3\n"
             "ORIGIN 4 5 6\nPOINT_DATA 24\nSCALARS s short 1\nLOOKUP_TABLE default\n",
             encoding == Encoding::text ? "ASCII" : "BINARY", size) +
         stored<std::int16_t>(encoding, voxels());
}

// As text, in base64 and raw, with each compressor.
template <class Writer>
std::vector<std::string> in_every_encoding(vtkDataSet* data) {
  std::vector<std::string> files;
  for (const auto& [mode, compressor] : {std::pair{Writer::Ascii, Writer::NONE},
                                         {Writer::Binary, Writer::NONE},
                                         {Writer::Binary, Writer::LZMA},
                                         {Writer::Appended, Writer::NONE},
                                         {Writer::Appended, Writer::ZLIB},
                                         {Writer::Appended, Writer::LZ4}}) {
    vtkNew<Writer> writer;
    writer->SetInputData(data);
    writer->SetDataMode(mode);
    writer->SetCompressorType(compressor);
    writer->EncodeAppendedDataOff();
    writer->WriteToOutputStringOn();
    writer->Write();
    files.push_back(writer->GetOutputString());
  }
  return files;
}

std::vector<std::string> written_images() {
  vtkNew<vtkImageData> image;
  image->SetDimensions(2, 3, 4);
  image->AllocateScalars(VTK_FLOAT, 1);
  std::ranges::copy(voxels(), static_cast<float*>(image->GetScalarPointer()));
  return in_every_encoding<vtkXMLImageDataWriter>(image);
}

// A duct of 1 x 2 x 6 in two hexahedra. Its ends may be surface cells too, as faces 2 and 3.
std::vector<std::string> written_grids(bool shared_points, bool with_ends) {
  vtkNew<vtkUnstructuredGrid> grid;
  vtkNew<vtkPoints> points;
  for (const double z : {0, 3, 3, 6}) {
    for (const auto& [x, y] : {std::pair{0, 0}, {1, 0}, {1, 2}, {0, 2}}) {
      points->InsertNextPoint(x, y, z);
    }
  }
  grid->SetPoints(points);
  vtkNew<vtkIntArray> faces;
  faces->SetName("gmsh:physical");
  const auto add = [&](int type, std::vector<vtkIdType> corners, int face) {
    grid->InsertNextCell(type, std::ssize(corners), corners.data());
    faces->InsertNextValue(face);
  };
  const vtkIdType k = shared_points ? 4 : 8;
  add(VTK_LINE, {0, 15}, 9);
  add(VTK_HEXAHEDRON, {0, 1, 2, 3, 4, 5, 6, 7}, 7);
  add(VTK_HEXAHEDRON, {k, k + 1, k + 2, k + 3, 12, 13, 14, 15}, 8);
  if (with_ends) {
    add(VTK_QUAD, {1, 2, 3, 0}, 2);
    add(VTK_QUAD, {12, 13, 14, 15}, 3);
  }
  grid->GetCellData()->AddArray(faces);
  return in_every_encoding<vtkXMLUnstructuredGridWriter>(grid);
}

class ReadVtk : public testing::Test {
 protected:
  std::filesystem::path saved(const std::string& name, const std::string& bytes) const {
    // Overwriting a file waits for the disk.
    std::filesystem::remove(scratch.path() / name);
    return scratch.write(name, bytes);
  }

  ImageFile image(const std::string& name, const std::string& bytes) {
    return read_image(saved(name, bytes));
  }

  geometry::Surface grid(const std::string& bytes) { return read_surface({saved("a.vtu", bytes)}, warnings); }

  std::string refusal(const std::string& name, const std::string& bytes) {
    return test::refusal([&] { image(name, bytes); });
  }

  test::Scratch scratch;
  std::vector<std::string> warnings;
};

TEST_F(ReadVtk, GivesOneFrameForPointsAndCells) {
  for (const std::string& bytes :
       {vti("PointData", "2 3 0 2 -1 2", "10 -21 27"), vti("CellData", "0 2 0 3 0 4", "11 -20.25 31.5")}) {
    const geometry::Image found = image("a.vti", bytes).image;
    EXPECT_EQ(found.size, (Int3{2, 3, 4}));
    EXPECT_EQ(found.values, voxels());
    EXPECT_EQ(found.origin, (Vec3{10, -20, 30}));
    EXPECT_THAT(found.steps, ElementsAre(Vec3{0, 0.5, 0}, Vec3{-2, 0, 0}, Vec3{0, 0, -3}));
  }
}

TEST_F(ReadVtk, ReadsImagesInEveryEncoding) {
  for (const std::string& bytes : written_images()) {
    EXPECT_EQ(image("a.vti", bytes).image.values, voxels());
  }
  for (const Encoding encoding : {Encoding::text, Encoding::big_endian}) {
    const geometry::Image found = image("a.vtk", legacy_image(encoding)).image;
    EXPECT_EQ(found.values, voxels());
    EXPECT_EQ(found.to_space({1, 1, 1}), (Vec3{5, 7, 9}));
  }
  EXPECT_FALSE(is_image(saved("b.vtk", "# vtk DataFile Version 3.0\nx\nBINARY\nDATASET POLYDATA\n")));
}

TEST_F(ReadVtk, TakesLegacyColoursInTextForBytes) {
  EXPECT_THAT(image("a.vtk",
                    "# vtk DataFile Version 5.1\nx\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 2\n"
                    "POINT_DATA 8\nCOLOR_SCALARS s 1\n0 0.00392157 0.00784314 0.203922 1 0 0 0\n")
                  .image.values,
              ElementsAre(0, 1, 2, 52, 255, 0, 0, 0));
}

// The three hold one mask.
TEST_F(ReadVtk, ReadsImagesWithAnExtentInPiecesOrWithTwoArrays) {
  const geometry::Image first = read_image(faults / "ext.vtk").image;
  EXPECT_EQ(std::reduce(first.values.begin(), first.values.end()), 2610);
  for (const char* name : {"ext.vtk", "pieces.vti", "pv_two.vtk"}) {
    const geometry::Image found = read_image(faults / name).image;
    EXPECT_EQ(found.size, (Int3{24, 20, 30})) << name;
    EXPECT_EQ(found.values, first.values) << name;
    EXPECT_LT(norm(found.to_space({2, 5, 10}) - Vec3{11, -17, 38}), 1e-12) << name;
  }
  EXPECT_THAT(read_image(faults / "pv_two.vtk").notes, ElementsAre(HasSubstr("the active one, 'm'")));
}

TEST_F(ReadVtk, GivesTheOuterSurfaceOfVolumeCells) {
  for (const bool shared_points : {true, false}) {
    for (const std::string& bytes : written_grids(shared_points, false)) {
      const geometry::Surface found = grid(bytes);
      EXPECT_THAT(found.face_names, ElementsAre("a"));
      EXPECT_EQ(found.mesh.triangles.size(), 20);
      EXPECT_NEAR(surface::close_vessel(found).volume, 12, 1e-12);
    }
  }
}

TEST_F(ReadVtk, LetsSurfaceCellsNameTheSidesThatTheyCover) {
  const geometry::Surface found = grid(written_grids(true, true)[0]);
  EXPECT_THAT(found.face_names, UnorderedElementsAre("face_2", "face_3", "unlabelled"));
  EXPECT_EQ(found.mesh.triangles.size(), 20);
  const geometry::VesselSurface vessel = surface::close_vessel(found);
  EXPECT_NEAR(vessel.volume, 12, 1e-12);
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_EQ(vessel.openings[1].name, "face_3");
  EXPECT_NEAR(vessel.openings[1].centre.z, 6, 1e-12);
}

TEST_F(ReadVtk, NamesTheCause) {
  EXPECT_THAT(refusal("a.vti", vti("PointData", "0 9999 0 9999 0 9999", "0 0 0")), HasSubstr("limit"));
  EXPECT_THAT(refusal("a.vtk", legacy_image(Encoding::text, "9999 9999 9999")), HasSubstr("limit"));
  EXPECT_THAT(refusal("a.vti", vti("PointData", "0 999 0 999 0 999", "0 0 0")), HasSubstr("less than it"));
  EXPECT_THAT(refusal("a.vti", vti("PointData", "0 1 0 2 0 4", "0 0 0")),
              HasSubstr("VTK says: Error reading extent"));
  EXPECT_THAT(refusal("a.vti", vti("PointData", "0 1 0 2 0 3", "0 0 0", "0,5 2 3")),
              HasSubstr("its Spacing is \"0,5 2 3\""));
  EXPECT_THAT(refusal("a.vti", R"(<VTKFile type="PolyData"><PolyData/></VTKFile>)"),
              HasSubstr("not VTK ImageData"));
  std::string bytes = written_grids(true, false)[0];
  bytes.replace(bytes.find("3 12 12"), 7, "3 10 12");
  EXPECT_THAT(test::refusal([&] { grid(bytes); }), HasSubstr("cell 1 does not fit its type"));
  bytes.replace(bytes.find("3 10 12"), 7, "3 42 12");
  EXPECT_THAT(test::refusal([&] { grid(bytes); }), HasSubstr("polyhedra are stored in a newer way"));
}

TEST_F(ReadVtk, RefusesEveryTruncation) {
  testing::internal::CaptureStderr();
  const std::string packed = written_images().back();
  for (const auto& [name, bytes] : {std::pair{"a.vti", packed.substr(0, packed.rfind('>') + 1)},
                                    {"a.vtk", legacy_image(Encoding::big_endian)}}) {
    // Before that word, a legacy file is not known for an image.
    for (std::size_t size = bytes.find("DIMENSIONS") + 2; size < bytes.size(); ++size) {
      EXPECT_THAT(refusal(name, bytes.substr(0, size)), AllOf(HasSubstr(name), HasSubstr("truncated")))
          << size;
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(ReadVtk, ReadsOrRefusesEveryMutationOfAnImage) {
  const auto expect = [&](const std::string& name, const std::vector<std::string>& files) {
    test::expect_read_or_refused(name, files, 200, [&](const std::string& bytes) {
      const geometry::Image found = image(name, bytes).image;
      EXPECT_EQ(found.values.size(), found.voxel_count());
      EXPECT_TRUE(std::isnormal(found.voxel_volume()));
    });
  };
  expect("a.vti", written_images());
  expect("a.vtk", {legacy_image(Encoding::text), legacy_image(Encoding::big_endian)});
}

TEST_F(ReadVtk, ReadsOrRefusesEveryMutationOfAGrid) {
  test::expect_read_or_refused("a.vtu", written_grids(false, true), 300, [&](const std::string& bytes) {
    EXPECT_GT(surface::close_vessel(grid(bytes)).volume, 0);
  });
}

TEST(ChildProcess, BringsBackResultsAndRefusals) {
  std::vector<int> numbers;
  EXPECT_TRUE(run_in_child([&] { numbers.assign(100'000, 7); }, [&](Pipe& pipe) { pipe.carry(numbers); }));
  EXPECT_EQ(numbers, std::vector(100'000, 7));
  EXPECT_EQ(test::refusal([] { run_in_child([] { throw InputError("no"); }, [](Pipe&) {}); }), "no");
}

TEST(ChildProcess, OutlivesACrashAHangAndAHugeAllocation) {
  std::string taken;
  const auto succeeds = [&](const std::function<void()>& work) {
    return run_in_child(
        [&] {
          limit_child(0);
          work();
        },
        [&](Pipe& pipe) { pipe.carry(taken); });
  };
  EXPECT_FALSE(succeeds([] { std::raise(SIGSEGV); }));
  EXPECT_FALSE(succeeds([&] { taken.resize(1 << 30); }));
  EXPECT_FALSE(succeeds([] {
    while (getpid() > 0) {
    }
  }));
  EXPECT_TRUE(succeeds([&] { taken.resize(1 << 20); }));
}

}  // namespace
}  // namespace bruit::io::vtk_test
