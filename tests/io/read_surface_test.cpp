#include "io/read_surface.hpp"

#include <fmt/format.h>

#include "io/child_process.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/mutations.hpp"
#include "support/stored_numbers.hpp"
#include "support/vessel_checks.hpp"
#include "surface/closing/close_vessel.hpp"

namespace bruit::io {
namespace {

using geometry::Mesh;
using geometry::Surface;
using geometry::VesselSurface;
using surface::close_vessel;
using test::stored;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

Surface surface_of(const std::vector<std::filesystem::path>& files) {
  std::vector<std::string> warnings;
  Surface surface = read_surface(files, warnings);
  EXPECT_THAT(warnings, testing::IsEmpty());
  return surface;
}

Mesh duct() {
  return test::box_surface({0, 0, 0}, {1, 2, 5}).mesh;
}

// Of the duct's triangles, the last four are its ends.
std::string solid(const std::string& name, int first, int last) {
  const Mesh mesh = duct();
  std::string text = fmt::format("solid {}\r\n", name);
  for (int t = first; t < last; ++t) {
    text += " facet normal nan 0 0\r\n  outer loop\r\n";
    for (const std::uint32_t i : mesh.triangles[t]) {
      text += fmt::format("\tVERTEX {:+e} {} {}\r\n", mesh.points[i].x, mesh.points[i].y, mesh.points[i].z);
    }
    text += "  endloop\r\n endfacet\r\n";
  }
  return text + "endsolid";
}

// The same duct: a line, two quadrilateral ends, and the wall as one strip.
std::string vtp(const std::string& array, const std::string& ends = "0 2 3 1 4 5 7 6", long points = 8) {
  const auto cells = [](const char* kind, const std::string& corners, const char* offsets) {
    return fmt::format(R"(<{0}><DataArray type="Int32" Name="connectivity" format="ascii">{1}</DataArray>
      <DataArray type="Int32" Name="offsets" format="ascii">{2}</DataArray></{0}>)",
                       kind, corners, offsets);
  };
  return fmt::format(R"(<VTKFile type="PolyData" version="0.1"><PolyData>
    <Piece NumberOfPoints="{}" NumberOfLines="1" NumberOfPolys="2" NumberOfStrips="1">
    <CellData><DataArray type="Int32" Name="{}" format="ascii">9 2 3 1</DataArray></CellData>
    <Points><DataArray type="Float32" NumberOfComponents="3" format="ascii">
    0 0 0 1 0 0 0 2 0 1 2 0 0 0 5 1 0 5 0 2 5 1 2 5</DataArray></Points>
    {}{}{}</Piece></PolyData></VTKFile>)",
                     points, array, cells("Lines", "0 7", "2"), cells("Strips", "4 0 5 1 7 3 6 2 4 0", "10"),
                     cells("Polys", ends, "4 8"));
}

constexpr std::array<float, 24> corners{0, 0, 0, 1, 0, 0, 0, 2, 0, 1, 2, 0,
                                        0, 0, 5, 1, 0, 5, 0, 2, 5, 1, 2, 5};
constexpr std::array<int, 24> quads{0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 1, 3, 7, 5, 3, 2, 6, 7, 2, 0, 4, 6};
constexpr std::array<int, 6> face_ids{2, 3, 1, 1, 1, 1};

std::string obj(const std::string& grouping) {
  std::string text = "# a duct\r\nmtllib duct.mtl\r\n";
  for (int i = 0; i < 24; i += 3) {
    text += fmt::format("v {} {} {} 0.5 0.5 0.5\r\n", corners[i], corners[i + 1], corners[i + 2]);
  }
  return text + fmt::format(
                    "vn 0 0 1\r\n{0} near end\r\nf 1//1 3//1 4//1 2//1\r\n{0} wall\r\ns off\r\n"
                    "f 1/1/1 2/1/1 6/1/1 5/1/1 # remark\r\nf -7 -5 \\\r\n -1 -3\r\n{0} far\r\nf 5 6 8 7\r\n"
                    "{0} wall\r\nl 1 8\r\nf 4 3 7 8\r\nf 3 1 5 7",
                    grouping);
}

std::string ply(Encoding encoding) {
  constexpr std::array names{"ascii", "binary_little_endian", "binary_big_endian"};
  std::string bytes = fmt::format(
      "ply\nformat {} 1.0\ncomment a duct\nelement vertex 8\nproperty uchar red\nproperty float x\n"
      "property float32 y\nproperty double z\nelement edge 1\nproperty list uint8 short ends\n"
      "element face 6\nproperty list uchar int vertex_indices\nproperty ushort face_id\nend_header\n",
      names[static_cast<int>(encoding)]);
  for (int i = 0; i < 24; i += 3) {
    bytes += stored<std::uint8_t>(encoding, {10}) + stored<float>(encoding, {corners[i], corners[i + 1]}) +
             stored<double>(encoding, {corners[i + 2]});
  }
  bytes += stored<std::uint8_t>(encoding, {2}) + stored<std::int16_t>(encoding, {0, 7});
  for (int q = 0; q < 6; ++q) {
    bytes += stored<std::uint8_t>(encoding, {4}) + stored<int>(encoding, std::span(quads).subspan(4 * q, 4)) +
             stored<std::uint16_t>(encoding, std::span(face_ids).subspan(q, 1));
  }
  return bytes;
}

std::string model_ply() {
  std::string text = ply(Encoding::text);
  return text.replace(text.find("face_id"), 7, "ModelFaceID");
}

constexpr const char* model = R"(<model><faces><face id="1" name="side" type="wall"/>
  <face id="2" name="inflow" type="cap"/><face id="3" type="Wall"/></faces></model>)";
constexpr const char* face_names =
    "# set gPolyDataFaceNames(1) {old}\r\nglobal gPolyDataFaceNames\r\n"
    "set gPolyDataFaceNamesInfo(timestamp) {1}\r\nset gPolyDataFaceNames(2) {near end}\r\n"
    "set gPolyDataFaceNames(3) far";

// `offsets` is the way of version 5.
std::string legacy_vtk(Encoding encoding, bool offsets, bool grid) {
  std::string bytes =
      fmt::format("# vtk DataFile Version {}\n\n{}\nDATASET {}\nPOINTS 8 float\n", offsets ? "5.1" : "3.0",
                  encoding == Encoding::text ? "ASCII" : "BINARY", grid ? "UNSTRUCTURED_GRID" : "POLYDATA");
  bytes += stored<float>(encoding, corners) + "\nMETADATA\nINFORMATION 0\n\n" + (grid ? "CELLS" : "POLYGONS");
  if (offsets) {
    bytes += " 7 24\nOFFSETS vtktypeint64\n" + stored<std::int64_t>(encoding, {0, 4, 8, 12, 16, 20, 24}) +
             "\nCONNECTIVITY vtktypeint64\n" + stored<std::int64_t>(encoding, quads);
  } else {
    bytes += " 6 30\n";
    for (int q = 0; q < 6; ++q) {
      bytes += stored<int>(encoding, {4}) + stored<int>(encoding, std::span(quads).subspan(4 * q, 4));
    }
  }
  bytes += grid ? "\nCELL_TYPES 6\n" + stored<int>(encoding, {9, 9, 7, 7, 9, 9}) : "";
  return bytes + "\nPOINT_DATA 8\nNORMALS n float\n" + stored<float>(encoding, corners) +
         "\nCELL_DATA 6\nSCALARS label short\nLOOKUP_TABLE default\n" +
         stored<std::int16_t>(encoding, {7, 7, 7, 7, 7, 7}) +
         "\nFIELD FieldData 1\nModelFaceID 1 6 vtktypeint32\n" + stored<int>(encoding, face_ids);
}

std::vector<std::pair<std::string, std::string>> one_of_each_format() {
  return {{"b.stl", test::binary_stl(duct())},
          {"a.stl", solid("duct", 0, 12)},
          {"v.vtp", vtp("ModelFaceID")},
          {"o.obj", obj("g")},
          {"a.ply", ply(Encoding::text)},
          {"b.ply", ply(Encoding::big_endian)},
          {"a.vtk", legacy_vtk(Encoding::text, false, false)},
          {"b.vtk", legacy_vtk(Encoding::big_endian, true, true)}};
}

void expect_duct(const Surface& surface, const std::string& near, const std::string& far) {
  const VesselSurface vessel = close_vessel(surface);
  EXPECT_NEAR(vessel.volume, 10, 1e-12);
  EXPECT_THAT(vessel.warnings, testing::IsEmpty());
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_EQ(vessel.openings[0].name, near);
  EXPECT_EQ(vessel.openings[1].name, far);
  EXPECT_NEAR(vessel.openings[1].centre.z, 5, 1e-12);
}

class ReadSurface : public testing::Test {
 protected:
  Surface read(const std::string& name, const std::string& bytes) {
    // Overwriting a file waits for the disk.
    std::filesystem::remove(scratch.path() / name);
    return surface_of({scratch.write(name, bytes)});
  }

  std::string refusal(const std::string& name, const std::string& bytes) {
    return test::refusal([&] { read(name, bytes); });
  }

  test::Scratch scratch;
};

TEST_F(ReadSurface, ReadsBinaryStlWhateverItsHeader) {
  const Surface surface = read("Duct.STL", test::binary_stl(duct()).replace(0, 11, "solid duct\n"));
  EXPECT_THAT(surface.face_names, ElementsAre("Duct"));
  expect_duct(surface, "opening_1", "opening_2");
}

TEST_F(ReadSurface, TakesSolidsAsFaces) {
  const std::string text =
      "\xEF\xBB\xBF" + solid("wall", 0, 8) + "\n" + solid("\"left end\"", 8, 10) + " x\n";
  expect_duct(read("duct.stl", text + solid("", 10, 12)), "left end", "face_3");
}

TEST_F(ReadSurface, ReadsPolygonsStripsAndFaceIds) {
  expect_duct(read("plain.vtp", vtp("Other")), "opening_1", "opening_2");
  expect_duct(read("vmtk.VTP", vtp("CellEntityIds")), "face_2", "face_3");
  scratch.write("model.mdl", R"(<?xml version="1.0"?><format version="1.0"/><model><timestep><faces>
    <face id="1" name="wall"/><face id="3" name="cap_far"/></faces></timestep></model>)");
  expect_duct(read("model.vtp", vtp("ModelFaceID")), "face_2", "cap_far");
}

TEST_F(ReadSurface, KeepsTheTypesOfAModelsFacesWhenFilesAreJoined) {
  using enum geometry::FaceType;
  scratch.write("a.mdl", model);
  scratch.write("lone.mdl", R"(<model><faces><face id="1" name="x" type="cap"/></faces></model>)");
  std::string lone = vtp("ModelFaceID");
  lone.replace(lone.find("9 2 3 1"), 7, "1 1 1 1");
  const std::vector files{scratch.write("a.vtp", vtp("ModelFaceID")), scratch.write("lone.vtp", lone)};
  EXPECT_THAT(surface_of(files).face_types,
              ElementsAre(Pair("face_3", wall), Pair("inflow", cap), Pair("lone", cap), Pair("side", wall)));
  scratch.write("a.mdl", R"(<model><faces><face id="1" name="lone" type="wall"/></faces></model>)");
  EXPECT_THAT(test::refusal([&] { surface_of(files); }),
              HasSubstr("both a wall and a cap are named \"lone\""));
}

TEST_F(ReadSurface, TakesNamesFromAFacenamesFile) {
  const std::filesystem::path pipe = BRUIT_FAULTS "/shapes/facenames/pipe.vtp";
  const VesselSurface vessel = close_vessel(surface_of({pipe}));
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_THAT((std::array{vessel.openings[0].name, vessel.openings[1].name}),
              testing::UnorderedElementsAre("feed", "drain"));
  EXPECT_THAT(files_read_for(pipe), ElementsAre(pipe, pipe.string() + ".facenames"));

  scratch.write("a.ply.facenames", face_names);
  expect_duct(read("a.ply", model_ply()), "near end", "far");
  scratch.write("a.mdl", model);
  EXPECT_THAT(read("a.ply", model_ply()).face_names, ElementsAre("inflow", "far", "side"));
  scratch.write("b.ply.facenames", "\nset gPolyDataFaceNames(2) {near\n# end\n");
  EXPECT_THAT(refusal("b.ply", model_ply()), HasSubstr("b.ply.facenames: line 2"));
}

// VTK gives this volume for both.
TEST_F(ReadSurface, ReadsAnStlWithoutItsCountAndAVtu) {
  const std::filesystem::path folder = BRUIT_FAULTS "/shapes/formats";
  for (const char* name : {"count0.stl", "pv.vtu"}) {
    const VesselSurface vessel = close_vessel(surface_of({folder / name}));
    EXPECT_NEAR(vessel.volume, 838.5737, 1e-4) << name;
    EXPECT_EQ(vessel.openings.size(), 2) << name;
  }
  const std::string uncounted = test::contents(folder / "count0.stl");
  EXPECT_THAT(refusal("a.stl", uncounted.substr(0, 1000)), HasSubstr("damaged"));
}

TEST_F(ReadSurface, TakesGroupsObjectsOrMaterialsOfObjAsFaces) {
  for (const char* grouping : {"g", "o", "usemtl"}) {
    expect_duct(read("duct.obj", "o all\ng all\nusemtl grey\n" + obj(grouping)), "near end", "far");
  }
  expect_duct(read("duct.OBJ", obj("#")), "opening_1", "opening_2");
}

TEST_F(ReadSurface, NoticesAnObjThatWasCutShort) {
  const std::string start = obj("g").substr(0, obj("g").find("f -7"));
  std::vector<std::string> warnings;
  read_surface({scratch.write("lines.obj", start)}, warnings);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("lines.obj has 2 points that no face uses")));
  EXPECT_THAT(refusal("a.obj", start + "f 1 2 3"), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.obj", start + "f 1 2"), HasSubstr("truncated"));
}

TEST_F(ReadSurface, ReadsPlyInEveryEncoding) {
  for (const Encoding encoding : {Encoding::text, Encoding::little_endian, Encoding::big_endian}) {
    expect_duct(read("duct.ply", ply(encoding)), "face_2", "face_3");
  }
}

TEST_F(ReadSurface, ReadsPlyStripsAndPassesOverOtherValues) {
  std::string text =
      "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n"
      "property float nx\nelement tristrips 1\nproperty list int int vertex_indices\nend_header\n";
  for (int i = 0; i < 24; i += 3) {
    text += fmt::format("{} {} {} 1.#QNAN\n", corners[i], corners[i + 1], corners[i + 2]);
  }
  expect_duct(read("duct.ply", text + "20 4 0 5 1 7 3 6 2 4 0 -1 0 2 1 3 -1 4 5 6 7\n"), "opening_1",
              "opening_2");
}

TEST_F(ReadSurface, ReadsLegacyVtkOfEveryVersion) {
  for (const Encoding encoding : {Encoding::text, Encoding::big_endian}) {
    for (const bool offsets : {false, true}) {
      for (const bool grid : {false, true}) {
        expect_duct(read("duct.vtk", legacy_vtk(encoding, offsets, grid)), "face_2", "face_3");
      }
    }
  }
}

TEST_F(ReadSurface, TakesLegacyVtkColoursInTextForBytes) {
  std::string text = legacy_vtk(Encoding::text, false, false);
  text.resize(text.find("SCALARS label"));
  text += "COLOR_SCALARS ModelFaceID 1\n0.00784314 0.0117647 0.00392157 0.00392157 0.00392157 0.00392157\n";
  expect_duct(read("duct.vtk", text), "face_2", "face_3");
}

TEST_F(ReadSurface, PassesOverLegacyVtkValuesThatAreNotFinite) {
  const std::string text =
      legacy_vtk(Encoding::text, true, false) + "SCALARS curvature float\nLOOKUP_TABLE default\n";
  expect_duct(read("duct.vtk", text + "nan -nan inf -inf 1 2\n"), "face_2", "face_3");
}

TEST_F(ReadSurface, GivesNamesInUtf8) {
  const std::string latin = solid("entr\351e", 8, 10);
  const std::string utf8 = solid("c\u0153ur", 10, 12);
  expect_duct(read("duct.stl", solid("wall", 0, 8) + "\n" + latin + "\n" + utf8), "entr\uFFFDe", "c\u0153ur");
}

// A legacy VTK file may end after any of its arrays, but by then its polygons are whole.
TEST_F(ReadSurface, NeverGivesPartOfAPlyOrLegacyVtkMesh) {
  for (const auto& [name, bytes] : one_of_each_format()) {
    const Mesh whole = read(name, bytes).mesh;
    for (std::size_t size = 1; size + 1 < bytes.size() && (name.ends_with("ply") || name.ends_with("vtk"));
         ++size) {
      try {
        EXPECT_EQ(read(name, bytes.substr(0, size)).mesh.triangles, whole.triangles) << size;
        EXPECT_TRUE(name.ends_with("vtk")) << size;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), AllOf(HasSubstr(name), HasSubstr("truncated"))) << size;
      }
    }
  }
}

TEST_F(ReadSurface, RefusesCountsThatTheFileCannotHold) {
  EXPECT_THAT(refusal("a.ply",
                      "ply\nformat ascii 1.0\nelement vertex 90000000\nproperty float x\n"
                      "property float y\nproperty float z\nend_header\n"),
              HasSubstr("truncated"));
  const std::string start = "# vtk DataFile Version 3.0\nx\nBINARY\nDATASET POLYDATA\n";
  EXPECT_THAT(refusal("a.vtk", start + "POINTS 900000000000 float\n1234"), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.vtk", start + "POLYGONS 900000000 4\n1234"), HasSubstr("limit"));
  EXPECT_THAT(refusal("a.vtk", start + "POLYGONS 1 2000000000\n1234"), HasSubstr("truncated"));
}

TEST_F(ReadSurface, RefusesTooManyTrianglesFromTheHeader) {
  const auto refusal_with_room = [&](const char* name, const std::string& header) {
    const std::filesystem::path file = scratch.write(name, header);
    std::filesystem::resize_file(file, 84 + 50 * 51'000'000L);
    // In a process with little memory, where reading the file would fail.
    return test::refusal([&] {
      run_in_child(
          [&] {
            limit_child(0);
            surface_of({file});
          },
          [](Pipe&) {});
    });
  };
  const auto over_the_limit = HasSubstr("51000000 triangles or cells are more than the limit");
  EXPECT_THAT(refusal_with_room("a.stl", std::string(80, 0) + stored<int>(Encoding::little_endian, {51e6})),
              over_the_limit);
  EXPECT_THAT(refusal_with_room("b.stl", ""), over_the_limit);
  EXPECT_THAT(refusal_with_room("a.ply", "ply\nformat ascii 1.0\nelement face 51000000\nend_header\n"),
              over_the_limit);
}

class MutatedSurface : public ReadSurface, public testing::WithParamInterface<const char*> {};

TEST_P(MutatedSurface, IsReadOrRefused) {
  for (const auto& [name, sound] : one_of_each_format()) {
    if (name.ends_with(GetParam())) {
      const std::filesystem::path file = scratch.path() / name;
      test::expect_read_or_refused(name, {sound}, 250, [&](const std::string& bytes) {
        std::filesystem::remove(file);
        std::vector<std::string> warnings;
        EXPECT_GT(close_vessel(read_surface({scratch.write(file, bytes)}, warnings)).volume, 0);
      });
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, MutatedSurface, testing::Values("stl", "obj", "ply", "vtp", "vtk"),
                         [](const auto& format) { return format.param; });

TEST_F(ReadSurface, ReadsOrRefusesEveryMutationOfAModel) {
  for (const auto& [name, sound] :
       {std::pair{"a.mdl", model},
        {"a.ply.facenames", "set gPolyDataFaceNames(1) {wall}\nset gPolyDataFaceNames(2) {feed}\n"}}) {
    const std::filesystem::path file = scratch.path() / name;
    test::expect_read_or_refused(name, {sound}, 250, [&](const std::string& bytes) {
      std::filesystem::remove(file);
      scratch.write(file, bytes);
      EXPECT_LE(read("a.ply", model_ply()).face_names.size(), 3);
    });
    std::filesystem::remove(file);
  }
}

TEST_F(ReadSurface, ReadsFoldersInWhichFacesAreRepeated) {
  const auto wall = scratch.write("walls_combined.stl", solid("", 0, 8));
  const auto near = scratch.write("mesh-surfaces/near.stl", solid("", 8, 10));
  scratch.write("mesh-surfaces/far.stl", solid("", 10, 12));
  scratch.write("mesh-surfaces/wall_duct.stl", solid("", 0, 8));
  scratch.write("exterior.stl", test::binary_stl(duct()));
  scratch.write("volume.vtu", "passed over");
  scratch.write("flow.csv", "0,1\n");
  scratch.write("._exterior.stl", "not a surface");
  expect_duct(surface_of({scratch.path()}), "near", "far");
  expect_duct(surface_of({wall, near}), "near", "opening_1");
}

TEST_F(ReadSurface, RefusesEveryTruncation) {
  testing::internal::CaptureStderr();
  for (const auto& [name, bytes] : {std::pair{"b.stl", test::binary_stl(duct()).replace(0, 6, "solid ")},
                                    {"a.stl", solid("duct", 0, 12)},
                                    {"v.vtp", vtp("ModelFaceID")}}) {
    for (std::size_t size = 1; size < bytes.size(); ++size) {
      EXPECT_THAT(refusal(name, bytes.substr(0, size)), AllOf(HasSubstr(name), HasSubstr("truncated")))
          << size;
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(ReadSurface, NamesTheFileAndTheCause) {
  Mesh infinite = duct();
  infinite.points[3].y = std::numeric_limits<double>::infinity();
  std::string comma = solid("duct", 0, 12);
  comma[comma.find('.')] = ',';
  testing::internal::CaptureStderr();
  EXPECT_THAT(test::refusal([&] { surface_of({scratch.path()}); }), HasSubstr("holds no .stl, .vtp"));
  EXPECT_THAT(test::refusal([&] { surface_of({scratch.path() / "x.stl"}); }),
              HasSubstr("x.stl: there is no"));
  EXPECT_THAT(refusal("a.stl", ""), HasSubstr("a.stl: the file is empty"));
  EXPECT_THAT(refusal("a.stl", solid("none", 0, 0)), HasSubstr("no triangles"));
  EXPECT_THAT(refusal("a.stl", comma), HasSubstr("line 4 has \"+0,000000e+00\""));
  EXPECT_THAT(refusal("a.stl", test::binary_stl(infinite)), HasSubstr("not finite"));
  EXPECT_THAT(refusal("a.stl", test::binary_stl(duct()) + std::string(50, ' ')), HasSubstr("room for 13"));
  EXPECT_THAT(refusal("a.stl", vtp("Other")), HasSubstr("where STL has 'solid'"));
  EXPECT_THAT(refusal("a.xyz", "1 2 3"), HasSubstr("Export it as .stl, .vtp"));
  EXPECT_THAT(refusal("a.obj", solid("duct", 0, 12)), HasSubstr("line 1 has \"solid\" where OBJ has"));
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1,5 0 0\n"), HasSubstr("line 2 has \"1,5\""));
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n"), HasSubstr("not finite"));
  EXPECT_THAT(refusal("a.obj", "v 0 +-1 0\nv 1 0 0\n"), HasSubstr("line 1 has \"+-1\""));
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\nf 1 2 3\n"), HasSubstr("a point beyond"));
  EXPECT_THAT(refusal("a.ply", obj("g")), HasSubstr("where PLY has 'ply'"));
  EXPECT_THAT(refusal("a.vtk", vtp("Other")), HasSubstr("not legacy VTK"));
  EXPECT_THAT(refusal("a.vtp", R"(<VTKFile type="ImageData"><ImageData/></VTKFile>)"),
              HasSubstr("not VTK PolyData"));
  EXPECT_THAT(refusal("a.vtp", vtp("Other", "0 2 3 1 4 5 7 8")), HasSubstr("damaged"));
  EXPECT_THAT(refusal("a.vtp", vtp("Other", "0 2 3 1 4")), HasSubstr("damaged"));
  EXPECT_THAT(refusal("a.vtp", vtp("Other", "0 2 3 1 4 5 7 6", 9'000'000'000)), HasSubstr("limit"));
  scratch.write("a.mdl", "<model><faces>");
  EXPECT_THAT(refusal("a.vtp", vtp("ModelFaceID")), HasSubstr("a.mdl: the list of faces"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

struct RealVessel {
  const char* path;
  double volume;
  std::vector<std::pair<std::string, double>> openings;  // name and area
};

std::vector<RealVessel> real_vessels() {
  return {{"coa_bpm120",
           10712,
           {{"inlet", 99.6}, {"outlet4", 39.55}, {"outlet1", 28.8}, {"outlet3", 18.26}, {"outlet2", 10.88}}},
          {"aorta_vmr0154/aorta.stl",
           65.10,
           {{"opening_1", 5.977},
            {"opening_2", 2.670},
            {"opening_3", 0.513},
            {"opening_4", 0.395},
            {"opening_5", 0.269},
            {"opening_6", 0.223}}},
          {"aortoiliac_svdemo/demo.vtp",
           135.3,
           {{"cap_aorta", 4.621}, {"cap_right_iliac", 0.972}, {"cap_aorta_2", 0.787}}},
          {"aortoiliac_vmtk_open/aorta-surface-open-ends.stl",
           12452,
           {{"opening_1", 185.6}, {"opening_2", 61.1}, {"opening_3", 60.0}}},
          {"vein_graft_sv", 14.52, {{"outflow", 2.428}, {"inflow", 0.961}}}};
}

void expect_matches(const VesselSurface& vessel, const RealVessel& real, double scale) {
  EXPECT_NEAR(vessel.volume / std::pow(scale, 3), real.volume, 5e-4 * real.volume);
  ASSERT_EQ(vessel.openings.size(), real.openings.size());
  for (std::size_t k = 0; k < real.openings.size(); ++k) {
    EXPECT_EQ(vessel.openings[k].name, real.openings[k].first);
    EXPECT_NEAR(vessel.openings[k].area / (scale * scale) / real.openings[k].second, 1, 2e-3);
  }
}

using RealVessels = test::WithData;

TEST_F(RealVessels, KeepTheirOpeningsWhenShuffledFlippedAndScaled) {
  for (const RealVessel& real : real_vessels()) {
    SCOPED_TRACE(real.path);
    Surface surface = surface_of({data / "vessels" / real.path});
    const VesselSurface vessel = close_vessel(surface);
    test::expect_sound(vessel);
    expect_matches(vessel, real, 1);
    EXPECT_THAT(vessel.warnings, testing::IsEmpty());
    for (Vec3& point : surface.mesh.points) {
      point = point * 1e-3 + Vec3{5, -7, 2};
    }
    expect_matches(close_vessel(test::scrambled(surface, 0.3)), real, 1e-3);
  }
}

TEST_F(RealVessels, KeepTheirOpeningsWithoutLabels) {
  for (const RealVessel& real : real_vessels()) {
    SCOPED_TRACE(real.path);
    Surface surface = surface_of({data / "vessels" / real.path});
    const VesselSurface labelled = close_vessel(surface);
    surface.mesh.labels.assign(surface.mesh.labels.size(), 0);
    surface.face_names = {"all"};
    const VesselSurface vessel = close_vessel(surface);
    test::expect_sound(vessel);
    ASSERT_EQ(vessel.openings.size(), labelled.openings.size());
    for (std::size_t k = 0; k < vessel.openings.size(); ++k) {
      EXPECT_LT(norm(vessel.openings[k].centre - labelled.openings[k].centre),
                0.1 * vessel.openings[k].radius());
    }
  }
}

TEST_F(RealVessels, KeepTheirOpeningsWithHolesInTheWall) {
  std::mt19937 random(11);
  for (const RealVessel& real : real_vessels()) {
    SCOPED_TRACE(real.path);
    const Surface surface = surface_of({data / "vessels" / real.path});
    const Mesh& mesh = surface.mesh;
    for (int trial = 0; trial < 4; ++trial) {
      // The five triangles nearest to a point, which make one hole or several that touch.
      const Vec3 spot = mesh.points[random() % mesh.points.size()];
      std::vector<std::size_t> lost(mesh.triangles.size());
      std::iota(lost.begin(), lost.end(), 0);
      std::partial_sort(lost.begin(), lost.begin() + 5, lost.end(), [&](std::size_t a, std::size_t b) {
        return norm(mesh.points[mesh.triangles[a][0]] - spot) <
               norm(mesh.points[mesh.triangles[b][0]] - spot);
      });
      lost.resize(5);
      const VesselSurface vessel = close_vessel(test::without(surface, lost));
      EXPECT_EQ(vessel.openings.size(), real.openings.size());
      EXPECT_NEAR(vessel.volume, real.volume, 1e-3 * real.volume);
    }
  }
}

}  // namespace
}  // namespace bruit::io
