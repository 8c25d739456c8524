#include <fmt/core.h>

#include "io/read_blocks.hpp"
#include "io/read_surface.hpp"
#include "support/files.hpp"

namespace bruit::io {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string refusal_as_surface(const std::filesystem::path& path) {
  std::vector<std::string> warnings;
  return test::refusal([&] { read_surface({path}, warnings); });
}

std::string refusal_as_grid(const std::filesystem::path& path) {
  return test::refusal([&] { read_blocks(path); });
}

TEST(ForeignFormats, AnSu2MeshIsNotTakenForPlot3d) {
  EXPECT_THAT(refusal_as_grid(BRUIT_FAULTS "/shapes/su2-mesh/square.su2"),
              AllOf(HasSubstr("an SU2 mesh"), HasSubstr("unstructured meshes are not read"),
                    testing::Not(HasSubstr("Correct it"))));
}

TEST(ForeignFormats, AreNamedByTheirContentsOrTheirNames) {
  const test::Scratch scratch;
  for (const auto& [file, bytes, name, remedy] : std::vector<std::array<std::string, 4>>{
           {"a.dat", "% remark\nNDIME= 2\n", "an SU2 mesh", "convert it to .vtu"},
           {"a.msh", "$MeshFormat\n4.1 0 8\n", "a Gmsh mesh", "convert it to .vtu"},
           {"a.msh", "(0 \"made by\")\n(2 3)\n", "a Fluent mesh", "convert it to .vtu"},
           {"points", "/* */\nFoamFile\n{\n", "an OpenFOAM mesh", "convert it to .vtu"},
           {"a.stl", "ISO-10303-21;\nHEADER;\n", "a STEP model", "Triangulate"},
           {"a.IGS", "made by        S      1\n", "an IGES model", "Triangulate"},
           {"a.x_t", "**ABC\n", "a CAD model", "Triangulate"},
           {"IM0001", std::string(128, '\0') + "DICM\x02", "a DICOM scan", "Segment the vessel"},
           {"a.stl.gz", "\x1f\x8b", "a compressed archive", "Unpack"},
           {"a.vtp", "version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer", "git lfs pull"}}) {
    const std::filesystem::path path = scratch.write(file, bytes);
    const auto named = HasSubstr(fmt::format("{}: this is {}", file, name));
    EXPECT_THAT(refusal_as_surface(path), AllOf(named, HasSubstr(remedy)));
    EXPECT_THAT(refusal_as_grid(path), named);
  }
}

TEST(ForeignFormats, DependOnWhatWasWanted) {
  const test::Scratch scratch;
  EXPECT_THAT(refusal_as_grid(scratch.write("a.stl", "solid a\n")), HasSubstr("a surface of triangles"));
  EXPECT_THAT(refusal_as_surface(scratch.path() / "a.stl"), HasSubstr("truncated"));
  EXPECT_THAT(refusal_as_surface(scratch.write("a.p3d", "1\n2 2\n")), HasSubstr("a structured grid"));
  EXPECT_THAT(refusal_as_grid(scratch.path() / "a.p3d"), HasSubstr("truncated"));
}

TEST(ForeignFormats, AreNamedAsFolders) {
  const test::Scratch scratch;
  scratch.write("scan/series/1", std::string(128, '\0') + "DICM\x02");
  scratch.write("case/constant/polyMesh/faces", "FoamFile\n{\n");
  EXPECT_THAT(refusal_as_surface(scratch.path() / "scan"), HasSubstr("scan: this is a DICOM scan"));
  EXPECT_THAT(refusal_as_grid(scratch.path() / "case"), HasSubstr("case: this is an OpenFOAM mesh"));
}

}  // namespace
}  // namespace bruit::io
