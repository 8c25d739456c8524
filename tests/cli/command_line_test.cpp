// The program as users meet it: commands, exit statuses and result files.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/meshes.hpp"
#include "support/program.hpp"
#include "support/small_cases.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

TEST(ExitStatus, IsZeroForHelpAndTwoForBadUsage) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  EXPECT_EQ(work.bruit({"--help"}).status, 0);
  EXPECT_THAT(work.bruit({"--version"}).out, HasSubstr("bruit "));
  const std::vector<std::vector<std::string>> misuses = {{},
                                                         {"walk"},
                                                         {"run"},
                                                         {"run", "missing.toml"},
                                                         {"run", "case.toml", "--fast"},
                                                         {"run", "case.toml", "--threads", "0"},
                                                         {"run", "case.toml", "--device", "abacus"},
                                                         {"run", "case.toml", "--set", "grid.spacing"},
                                                         {"run", "case.toml", "--out", "case.toml"},
                                                         {"inspect", "missing.stl", "--unit", "mm"},
                                                         {"init", "missing.stl"}};
  for (const std::vector<std::string>& arguments : misuses) {
    const Outcome outcome = work.bruit(arguments);
    EXPECT_EQ(outcome.status, 2) << testing::PrintToString(arguments);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
  EXPECT_EQ(contents_by_path(work.path()).size(), 1);
}

TEST(ExitStatus, IsFourForAMissingDevice) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  EXPECT_EQ(work.bruit({"run", "case.toml", "--device", "99"}).status, 4);
}

TEST(ExitStatus, IsFourForASpacingTooFineToFit) {
  for (const std::string spacing : {"0.5 um", "1e-9 um"}) {
    const Workspace work;
    const Result result = work.attempt(steady_pipe(), {"grid.spacing=" + spacing});
    EXPECT_EQ(result.status, 4);
    EXPECT_THAT(result.err, AllOf(HasSubstr("grid.spacing"), HasSubstr("would fit")));
    EXPECT_FALSE(fs::exists(result.folder));
  }
}

TEST(ExitStatus, IsFourForABoxOrAGasGridTooFineToFit) {
  for (const auto& [text, remedy] :
       {std::pair("geometry = { box = [1, 1], unit = 'm' }\n"
                  "walls.lid = { side = 'y+', velocity = ['1 m/s', '0 m/s'] }\n"
                  "grid.spacing = '1 um'",
                  "grid.spacing of [0-9.]+ mm would fit"),
        {"model = 'compressible-euler'\ngeometry.airfoil = 'naca0012'\nfreestream.mach = 0.5\n"
         "grid.cells = [100000, 100000]",
         "grid.cells = .[0-9]+, [0-9]+. would fit"}}) {
    const Result result = Workspace().attempt(text);
    EXPECT_EQ(result.status, 4);
    EXPECT_THAT(result.err, testing::ContainsRegex(remedy));
  }
}

// The period is so short beside the viscous time that the limit on cycles comes first.
TEST(ExitStatus, IsSixWithResultsForARunThatDoesNotSettle) {
  const Workspace work;
  // Only a speck holds this fluid back, so it is still speeding up at the limit.
  const std::string text = R"(
    geometry = { box = [10, 10, 10], periodic = ["x", "y", "z"], unit = "mm" }
    obstacles.speck.sphere = { centre = [5.5, 5.5, 5.5], radius = "0.3 mm" }
    force.acceleration = ["1e-4 m/s^2", "0 m/s^2", "0 m/s^2"]
    reference.speed = "1 mm/s"
    grid.spacing = "1 mm")";
  const Result result = work.attempt(text);
  EXPECT_EQ(result.status, 6) << result.out;
  EXPECT_EQ(result.summary.text("/status"), "not_converged");
  EXPECT_TRUE(fs::exists(result.folder / "forces.csv"));

  // It is unfinished, so a fresh run sets it aside, and a longer one carries it on.
  const double steps = result.summary.number("/grid/steps");
  EXPECT_THAT(work.solve(text, {"time.steps=8"}).err, HasSubstr("unfinished run"));
  fs::rename(result.folder / "checkpoint.earlier.bruit", result.folder / "checkpoint.bruit");
  const Result longer = work.solve(text, {fmt::format("time.steps={}", steps + 8)}, Launch().resumed());
  EXPECT_EQ(longer.summary.number("/performance/resumed_at_step"), steps);
  EXPECT_EQ(longer.summary.number("/grid/steps"), steps + 8);
}

TEST(BadInput, AnIgnoredSettingStopsTheRunWithItsLineAndTheNearestKey) {
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"solver.colision = 'bgk'", "case.toml:6", "collision"},
      {"[outputs]\nfields = 'none'", "case.toml:6", "output"},
      {"outlets.pipe_end.share = 1", "case.toml:", "pressure"},
      {"time = { steps = 10, duration = '1 s' }", "case.toml:6", "duration"},
      {"time.cycles = 2", "case.toml:6", "steady"},
      {"time.step = '1 s'", "case.toml:6", "Mach"}};
  for (const auto& [line, place, hint] : mistakes) {
    const Workspace work;
    const Result result = work.attempt(steady_pipe() + line);
    EXPECT_EQ(result.status, 2) << line;
    EXPECT_THAT(result.err, AllOf(HasSubstr(place), HasSubstr(hint)));
    EXPECT_FALSE(fs::exists(result.folder));
  }
}

TEST(BadInput, LeavesAnEarlierResultUntouched) {
  const Workspace work;
  const fs::path folder = work.solve(steady_pipe(), {"time.steps=8"}).folder;
  const auto before = contents_by_path(folder);
  // One for each stage of checking.
  for (const std::string mistake :
       {"grid.spasing=1 mm", "geometry.surface=missing.stl", "outlets.pipe_end.at=[90, 0, 0]",
        "inlets.pipe_start.flow=-1 mL/s", "inlets.pipe_start.flow=5 L/s", "time.step=1 s",
        "output.fields=1 us", "grid.spacing=4 mm"}) {
    EXPECT_EQ(work.attempt(steady_pipe(), {mistake}).status, 2) << mistake;
    EXPECT_TRUE(contents_by_path(folder) == before) << mistake;
  }
}

TEST(DryRun, GivesTheRunsGridAndWritesNothing) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  const Outcome plan = work.bruit(
      {"run", "case.toml", "--dry-run", "--set", "grid.spacing=0.4 mm", "--set", "time.step=250 us"});
  EXPECT_EQ(plan.status, 0);
  EXPECT_EQ(contents_by_path(work.path()).size(), 1);
  const Result result = work.solve(steady_pipe(), {"grid.spacing=0.4 mm", "time.steps=1"});
  EXPECT_DOUBLE_EQ(result.summary.number("/grid/spacing_m"), 0.4e-3);
  EXPECT_THAT(plan.out,
              AllOf(HasSubstr(fmt::format("{:.0f} fluid nodes", result.summary.number("/grid/fluid_nodes"))),
                    HasSubstr("250 us"), HasSubstr("Memory"), HasSubstr("about")));
}

TEST(Init, PrintsACaseThatRunsToItsEnd) {
  const Workspace work;
  work.write("my \"pipe\".stl", binary_stl(pipe_surface({}, {2, 4, 6}, 1.5, 48, 4, true).mesh));
  const Outcome starter = work.bruit({"init", "my \"pipe\".stl", "--unit", "mm"});
  ASSERT_EQ(starter.status, 0);
  const Result result = Workspace().solve(starter.out, {"grid.spacing=0.3 mm"});
  EXPECT_EQ(result.summary.text("/status"), "converged");
  EXPECT_NEAR(result.flow("opening_1") / result.flow("opening_2"), 1, 0.01);
}

using RealVessels = WithData;

TEST_F(RealVessels, EachRunsFromInit) {
  const std::map<std::string, std::string> units = {
      {"aorta_vmr0154/aorta.stl", "cm"},
      {"aortoiliac_svdemo/demo.vtp", "cm"},
      {"aortoiliac_vmtk_open/aorta-surface-open-ends.stl", "mm"},
      {"coa_bpm120", "mm"},
      {"vein_graft_sv", "cm"}};
  for (const auto& [surface, unit] : units) {
    SCOPED_TRACE(surface);
    const Workspace work;
    const Outcome starter = work.bruit({"init", data / "vessels" / surface, "--unit", unit});
    ASSERT_EQ(starter.status, 0) << starter.err;
    const Result result = work.attempt(starter.out, {"time.steps=12", "output.fields=none"});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.summary.number("/grid/steps"), 12);
    EXPECT_GT(result.summary.number("/checks/cells_across_narrowest"), 4.5);
  }
}

}  // namespace
}  // namespace bruit::test
