// Grids with finer levels inside them.
#include <fstream>
#include <numbers>

#include "support/gpu.hpp"
#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

using testing::HasSubstr;

// 4 mm wide and 21 mm long, at Re 100.
const std::string tilted_pipe = R"(
  geometry = { unit = "mm", tubes.pipe = { points = [[0, 0, 0], [6, 9, 18]], radius = "2 mm" } }
  inlets.pipe_start.flow = "1.2 mL/s"
  outlets.pipe_end.pressure = "0 Pa"
  grid.spacing = "0.4 mm"
  sections.middle.at = [3, 4.5, 9]
  lines.axis = { from = [1, 1.5, 3], to = [5, 7.5, 15], points = 40 }
  output.report = false
)";

// A branch a sixth as wide as its trunk.
const std::string thin_branch = R"(geometry.unit = "mm"
geometry.tubes.trunk = { points = [[0, 0, 0], [2, 3, 14]], radius = "3 mm" }
geometry.tubes.side = { points = [[1, 1.5, 7], [6, 2.5, 7.3]], radius = "0.5 mm" }
outlets.trunk_end.resistance = "1e7 Pa*s/m^3"
outlets.side.pressure = "0 Pa"
output = { fields = "50 ms", checkpoints = "13 ms", streamlines = 20 }
probes.in_side.at = [5, 2.3, 7.24]
inlets.trunk_start.flow = "2 mL/s"
grid.tolerance = 0.4
)";

struct Region {
  std::string name;
  std::string table;

  friend std::ostream& operator<<(std::ostream& out, const Region& region) { return out << region.name; }
};

class Borders : public testing::TestWithParam<Region> {};

TEST_P(Borders, LeaveAPipesFlowAsItIs) {
  const Workspace work;
  const Result result = work.solve(tilted_pipe + "grid.regions.finer = " + GetParam().table);
  ASSERT_EQ(result.summary.number("/grid/levels/1/spacing_m"), 2e-4);
  EXPECT_EQ(result.summary.number("/grid/spacing_m"), 2e-4);
  const double shear = 4 * viscosity * 1.2e-6 / (std::numbers::pi * 8e-9);
  EXPECT_NEAR(result.drop("pipe_end") / Workspace().solve(tilted_pipe).drop("pipe_end"), 1, 0.01);
  EXPECT_NEAR(result.summary.number("/wall/tawss_pa/mean") / shear, 1, 0.01);
  EXPECT_NEAR(result.summary.number("/sections/middle/flow_m3_s/mean") / 1.2e-6, 1, 0.01);
  EXPECT_NEAR(result.summary.number("/sections/middle/pressure_pa/mean") / (10.5 * shear), 1, 0.02);
  EXPECT_NEAR(result.summary.number("/mass_imbalance"), 0, 1e-3);
  EXPECT_NEAR(result.summary.number("/checks/wall_leak"), 0, 1e-3);

  const Frame frame = result.frames().back();
  const Vec3 axis = unit(Vec3{6, 9, 18});
  const double peak = 2 * 1.2e-6 / (std::numbers::pi * 4e-6);
  ASSERT_GT(std::ssize(frame.points), result.summary.number("/grid/fluid_nodes"));
  for (std::size_t k = 0; k < frame.points.size(); ++k) {
    const double radius = norm(cross(frame.points[k], axis)) / 2;
    ASSERT_NEAR(dot(frame.velocities[k], axis) / peak, 1 - radius * radius, 0.04) << k;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Levels, Borders,
    testing::Values(Region{"along", R"({ at = [4, 2.5, 7], to = [5.3, 4.5, 11], radius = "0.5 mm" })"},
                    Region{"at_the_outlet", R"({ at = [6, 9, 18], radius = "1 mm" })"},
                    Region{"at_the_inlet", R"({ at = [0, 0, 0], radius = "1 mm" })"}),
    testing::PrintToStringParamName());

// The finer level spans the pipe and the coarser goes on around its hole, so both carry the flow there.
TEST(Levels, ASmallRegionInANarrowPipeLosesNoFluid) {
  const Result result = Workspace().solve(R"(
    geometry = { unit = "mm", tubes.pipe = { points = [[-2, -4, -4], [2, 4, 4]], radius = "1.5 mm" } }
    inlets.pipe_start.flow = "0.5 mL/s"
    outlets.pipe_end.pressure = "0 Pa"
    grid = { spacing = "0.5 mm", regions.small = { at = [0, 1, -1], radius = "0.5 mm" } }
    output = { report = false, fields = "none" })");
  const double poiseuille = 8 * viscosity * 12e-3 * 0.5e-6 / (std::numbers::pi * std::pow(1.5e-3, 4));
  EXPECT_NEAR(result.drop("pipe_end") / poiseuille, 1, 0.03);
  EXPECT_NEAR(result.summary.number("/checks/wall_leak"), 0, 0.005);
}

TEST(Levels, ARegionOverEverythingIsAUniformGrid) {
  const Result result = Workspace().solve(
      tilted_pipe + R"(grid.regions.all = { at = [3, 4.5, 9], radius = "50 mm" })", {"time.steps=8"});
  EXPECT_EQ(result.summary.number("/grid/levels/0/spacing_m"), 2e-4);
  EXPECT_FALSE(result.summary.has("/grid/levels/1/spacing_m"));
}

TEST(Levels, ARegionThatCannotBeRefinedIsRefused) {
  const auto error_of = [](const std::string& more) {
    const Result result = Workspace().attempt(tilted_pipe + more);
    EXPECT_EQ(result.status, 2) << more;
    return result.err;
  };
  EXPECT_THAT(error_of(R"(grid.regions.far = { at = [30, 4, 9], radius = "1 mm" })"),
              HasSubstr("holds no fluid"));
  EXPECT_THAT(error_of("solver.lattice = 'D3Q19'\ngrid.regions.a = { at = [3, 4, 9], radius = '1 mm' }"),
              HasSubstr("D3Q27"));
  EXPECT_THAT(error_of("grid.regions.a = { at = [3, 4, 9], radius = '1 mm', levels = 9 }"),
              HasSubstr("levels"));
}

TEST(Levels, ARegionTooLargeForAnyMemoryIsNamed) {
  const Result result =
      Workspace().attempt(tilted_pipe + "grid.regions.huge = { at = [3, 4, 9], radius = '9 mm', levels = 4 }",
                          {"grid.spacing=0.1 mm"});
  EXPECT_EQ(result.status, 4);
  EXPECT_THAT(result.err, HasSubstr("grid.regions.huge"));
}

TEST(Levels, ARegionHalvesEachPlacesOwnSpacing) {
  const auto nodes_with = [](const std::string& more) {
    const Workspace work;
    std::ofstream(work.path() / "case.toml") << thin_branch << more;
    const Outcome outcome = work.bruit({"run", "case.toml", "--dry-run"});
    const std::string text = outcome.out + outcome.err;
    return std::stod(text.substr(text.find("Grid ") + 5));
  };
  const double growth = nodes_with("grid.regions.a = { at = [3, 2, 7], radius = '3 mm' }") / nodes_with("");
  EXPECT_GT(growth, 2);
  EXPECT_LT(growth, 8);
}

void expect_levels_alike(const std::string& device) {
  const Workspace whole;
  const Result wanted = whole.solve(thin_branch, {}, {device});
  ASSERT_TRUE(wanted.summary.has("/grid/levels/1/spacing_m"));
  EXPECT_GT(wanted.summary.number("/checks/cells_across_narrowest"), 6);
  EXPECT_NEAR((wanted.flow("side") + wanted.flow("trunk_end")) / 2e-6, 1, 1e-3);

  // A stop by the clock comes after any step, also an odd one.
  const Workspace work;
  work.attempt(thin_branch, {"time.wall_limit=0.3 s"}, parts(3, device));
  Launch killed = watched(once_there_is("fields/.next-grid/frame_00001.vtu") + "; kill -s KILL $!");
  killed.device = device;
  work.attempt(thin_branch, {}, killed.resumed());
  expect_identical(work.solve(thin_branch, {}, parts(3, device).resumed()), wanted);
}

TEST(Levels, AThinBranchGetsThemAndPartsAndKillsChangeNoBit) {
  expect_levels_alike("cpu");
}

TEST_F(Gpu, LevelsAreTheSameInPartsAndAfterKills) {
  expect_levels_alike("0");
}

// The run is far too short to settle, which does not matter to the choice of its second grid.
TEST(Levels, TheCoarsestGivesWayIfItsWallNeedsTheNext) {
  const std::string fast_trunk = R"(geometry.unit = "mm"
      geometry.tubes.trunk = { points = [[0, 0, 0], [4, 6, 18]], radius = "3 mm" }
      geometry.tubes.side = { points = [[1, 1.5, 4.5], [-4, 2.5, 4.8]], radius = "0.5 mm" }
      inlets.trunk_start.flow = "50 mL/s"
      outlets.trunk_end.resistance = "1e6 Pa*s/m^3"
      outlets.side.pressure = "0 Pa"
      output.report = false
      time.duration = "1 ms")";
  const Workspace work;
  const Result dropped = work.attempt(fast_trunk);
  const Result kept = Workspace().attempt(fast_trunk, {"output.wall=false"});
  ASSERT_TRUE(kept.summary.has("/grid/levels/1/spacing_m"));
  EXPECT_EQ(dropped.summary.number("/grid/spacing_m"), kept.summary.number("/grid/spacing_m"));
  EXPECT_EQ(dropped.summary.number("/grid/levels/0/spacing_m"),
            kept.summary.number("/grid/levels/1/spacing_m"));
  expect_identical(work.attempt(fast_trunk, {}, Launch().resumed()), dropped);
}

TEST(Levels, AThinLayerThatAUniformGridFindsGetsOne) {
  const std::string throat = R"(geometry.unit = "mm"
      geometry.tubes.pipe.points = [[0, 0, 0], [1, 2, 4], [1.5, 3, 6], [2, 4, 8], [8, 16, 32]]
      geometry.tubes.pipe.radius = ["2 mm", "2 mm", "1.1 mm", "2 mm", "2 mm"]
      inlets.pipe_start.flow = "4 mL/s"
      outlets.pipe_end.pressure = "0 Pa"
      grid.tolerance = 0.01
      output.report = false
      time.duration = "40 ms")";
  const Workspace work;
  const Result layered = work.attempt(throat);
  const Result plain = Workspace().attempt(throat, {"output.wall=false"});
  ASSERT_FALSE(plain.summary.has("/grid/levels/1/spacing_m"));
  EXPECT_EQ(layered.summary.number("/grid/levels/0/spacing_m"), plain.summary.number("/grid/spacing_m"));
  EXPECT_EQ(layered.summary.number("/grid/spacing_m"), plain.summary.number("/grid/spacing_m") / 2);
  expect_identical(work.attempt(throat, {}, parts(3).resumed()), layered);
}

TEST(Levels, InLockstepTheyReachTheSameSteadyFlow) {
  // A run that is resumed with a number of steps ends on its first grid.
  const auto first_grid = [](const std::string& more, const std::string& steps) {
    const Workspace work;
    work.attempt(thin_branch, {"time.wall_limit=1 us", "output.fields=none", more});
    return work.solve(thin_branch.substr(0, thin_branch.find("grid.tolerance")),
                      {steps, "output.fields=none"}, Launch().resumed());
  };
  const Result in_lockstep = first_grid("output.report=false", "time.steps=1200");
  const Result in_true_time = first_grid("time.duration=1 s", "time.steps=1200");
  EXPECT_NE(in_lockstep.flow("side"), in_true_time.flow("side"));
  EXPECT_NEAR(in_lockstep.flow("side") / in_true_time.flow("side"), 1, 0.005);
  EXPECT_NEAR(in_lockstep.drop("trunk_end") / in_true_time.drop("trunk_end"), 1, 0.01);
}

TEST(Levels, AWomersleyInletOnAFinerLevelGivesItsFlow) {
  const std::vector<std::string> pulse = {"inlets.pipe_start.flow=" + sine_flow(1.2, 0.5, 0.2),
                                          "inlets.pipe_start.profile=womersley", "time.cycles=2",
                                          "grid.spacing=0.5 mm"};
  const Result uniform = Workspace().solve(tilted_pipe, pulse);
  const Result refined =
      Workspace().solve(tilted_pipe + R"(grid.regions.a = { at = [0, 0, 0], radius = "1 mm" })", pulse);
  for (const char* figure :
       {"/sections/middle/flow_m3_s/max", "/pressure_drops/pipe_end/peak_pa", "/wall/tawss_pa/mean"}) {
    EXPECT_NEAR(refined.summary.number(figure) / uniform.summary.number(figure), 1, 0.025) << figure;
  }
}

void expect_resumes_in_true_time(const std::string& device) {
  const std::string refined =
      tilted_pipe + R"(grid.regions.a = { at = [3, 4.5, 9], radius = "1 mm", levels = 2 })";
  const Workspace whole;
  const Workspace work;
  work.solve(refined, {"time.steps=71"}, parts(3, device));
  const Result found = work.solve(refined, {"time.steps=140"}, parts(2, device).resumed());
  EXPECT_TRUE(found.frames().back() == whole.solve(refined, {"time.steps=140"}, {device}).frames().back());
}

TEST(Levels, ResumeAfterAnOddStepInOtherParts) {
  expect_resumes_in_true_time("cpu");
}

TEST_F(Gpu, LevelsResumeAfterAnOddStepInOtherParts) {
  expect_resumes_in_true_time("0");
}

}  // namespace
}  // namespace bruit::test
