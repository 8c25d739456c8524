// Label maps, layers and several masks, as users give them to the program.
#include <cmath>
#include <numbers>

#include "support/program.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

// The expected volumes are counts of voxels, times the volume of one.
class Masks : public testing::Test {
 protected:
  void take(const char* fault, const char* folder = "") const {
    fs::copy(fs::path(BRUIT_FAULTS) / "shapes" / fault, work.path() / folder);
  }

  Outcome command(const char* name, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {name, "--unit", "mm"});
    return work.bruit(arguments);
  }

  std::string seen(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    const Outcome outcome = command("inspect", arguments);
    EXPECT_EQ(outcome.err, "");
    return outcome.out;
  }

  double cubic_mm(const std::vector<std::string>& arguments) const {
    return JsonFile(seen(arguments)).number("/volume_m3") * 1e9;
  }

  std::string refusal(const std::vector<std::string>& arguments) const {
    const Outcome outcome = command("inspect", arguments);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  }

  Workspace work;
};

TEST_F(Masks, LevelOnLabelsGivesTheirMask) {
  take("level-on-labels");
  const std::string listed = seen({"labels.nii.gz", "--label", "1,2,3,4,5,6,7,8,9,10"});
  EXPECT_EQ(seen({"labels.nii.gz", "--level", "0.5"}), listed);
  EXPECT_EQ(seen({"labels.nii.gz", "--label", "1-12"}), listed);
  EXPECT_NEAR(JsonFile(listed).number("/volume_m3") * 1e9 / (2040 * 0.08), 1, 1e-3);

  std::string text = contents(work.path() / "case.toml");
  const double by_level = work.solve(text, {"time.steps=100"}).drop("out");
  text.replace(text.find("level = 0.5"), 11, R"(labels = "1-10")");
  EXPECT_EQ(work.solve(text, {"time.steps=100"}).drop("out"), by_level);
}

TEST_F(Masks, OneForEachVesselGiveTheirUnion) {
  take("mask-per-vessel", "masks");
  const std::string both = seen({"masks/trunk.nii.gz", "masks/branch.nii.gz"});
  EXPECT_TRUE(JsonFile(both).has("/openings/2/name"));
  EXPECT_FALSE(JsonFile(both).has("/openings/3/name"));
  EXPECT_NEAR(JsonFile(both).number("/volume_m3") * 1e9 / (3804 * 0.08), 1, 1e-3);
  EXPECT_EQ(seen({"masks"}), both);
  EXPECT_EQ(seen({"masks/branch.nii.gz", "masks/trunk.nii.gz", "--label", "1"}), both);

  work.write("masks/liver.nii.gz", "never read");
  EXPECT_EQ(seen({"masks", "--label", "Trunk,branch"}), both);
  EXPECT_EQ(seen({"masks", "--label", "trunk"}), seen({"masks/trunk.nii.gz"}));
  EXPECT_THAT(refusal({"masks", "--label", "aorta"}), HasSubstr("Choose among branch, liver, trunk"));
}

TEST_F(Masks, InAFolderServeAStudy) {
  take("mask-per-vessel", "masks");
  work.write("case.toml", command("init", {"masks"}).out);
  const Outcome outcome =
      work.bruit({"batch", "case.toml", "--set", "time.steps=20", "--set", "grid.spacing=0.5 mm"});
  EXPECT_EQ(outcome.status, 0) << outcome.err << outcome.out;
}

TEST_F(Masks, ThatCannotBeJoinedAreRefusedWithTheCause) {
  take("mask-per-vessel");
  take("slicer-layers");
  work.write("wall.stl", "solid");
  const std::string head =
      "NRRD0004\ntype: int\nencoding: text\nspace: RAS\nsizes: 2 2 2\nspacings: 7 7 7\n\n";
  work.write("empty.nrrd", head + "0 0 0 0 0 0 0 0");
  work.write("coarse.nrrd", head + "0 0 0 1 0 0 0 1");
  EXPECT_THAT(seen({"empty.nrrd", "trunk.nii.gz"}), HasSubstr("No part of the lumen is in empty"));
  EXPECT_THAT(refusal({"empty.nrrd", "trunk.nii.gz", "--label", "empty,trunk"}), HasSubstr("mask is empty"));
  EXPECT_THAT(refusal({"trunk.nii.gz", "coarse.nrrd"}),
              AllOf(HasSubstr("coarse.nrrd: "), HasSubstr("Resample")));
  EXPECT_THAT(refusal({"trunk.nii.gz", "two.seg.nrrd", "--label", "1"}), HasSubstr("are in LPS"));
  EXPECT_THAT(refusal({"trunk.nii.gz", "branch.nii.gz", "--label", "1,4"}), HasSubstr("has the label 4"));
  EXPECT_THAT(refusal({"trunk.nii.gz", "wall.stl"}), HasSubstr("wall.stl: this is no image"));
}

TEST_F(Masks, SlicersLayersGiveTheSegmentThatIsNamed) {
  take("slicer-layers");
  const std::string lumen = seen({"two.seg.nrrd", "--label", "1"});
  EXPECT_NEAR(2e3 * std::sqrt(JsonFile(lumen).number("/openings/0/area_m2") / std::numbers::pi), 3.2, 0.05);
  EXPECT_EQ(seen({"two.seg.nrrd", "--label", "lumen"}), lumen);
  EXPECT_NEAR(cubic_mm({"two.seg.nrrd", "--label", "vessel"}) / (4600 * 0.08), 1, 1e-3);
  EXPECT_THAT(refusal({"two.seg.nrrd"}), HasSubstr(R"("lumen" (1), "vessel" (2))"));
}

TEST_F(Masks, NamesAndRangesPassThroughInitAndTheResolvedCase) {
  take("slicer-layers");
  const std::string starter = command("init", {"two.seg.nrrd", "--label", "lumen,1-2,2"}).out;
  const Result result = work.solve(starter, {"grid.spacing=0.5 mm", "time.steps=8"});
  EXPECT_THAT(contents(result.folder / "resolved.toml"), HasSubstr(R"(labels = ["lumen", "1-2", 2])"));
  EXPECT_THAT(work.attempt(starter, {R"(geometry.labels=["9-2"])"}).err,
              AllOf(HasSubstr("geometry.labels"), HasSubstr("rising range")));
}

TEST_F(Masks, ScaledLabelsAndSpacingsOfNanAreRead) {
  const fs::path folder = fs::path(BRUIT_FAULTS) / "shapes/formats";
  EXPECT_NEAR(cubic_mm({folder / "lab_fdata2_i2.nii.gz", "--label", "1"}) / (2610 * 0.24), 1, 1e-3);
  EXPECT_NEAR(cubic_mm({folder / "pyn_nanspacing.nrrd"}) / (2610 * 0.24), 1, 1e-3);
}

}  // namespace
}  // namespace bruit::test
