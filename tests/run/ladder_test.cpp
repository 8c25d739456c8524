// A run without a spacing refines until its figures are within the tolerance.
#include <fmt/format.h>

#include <numbers>

#include "support/gpu.hpp"
#include "support/small_cases.hpp"
#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// At Re 100, 4 mm wide and 14 mm long.
const std::string open_pipe = R"(
  geometry = { unit = "mm", tubes.pipe = { points = [[0, 0, 0], [4, 6, 12]], radius = "2 mm" } }
  inlets.pipe_start.flow = "1.2 mL/s"
  outlets.pipe_end.pressure = "0 Pa")";

const std::string open_cavity = R"(
  geometry = { box = [1, 1], unit = "m" }
  fluid = { density = "1 kg/m^3", viscosity = "0.01 Pa*s" }
  walls.lid = { side = "y+", velocity = ["1 m/s", "0 m/s"] })";

std::string open_fork() {
  return fork().substr(fork().find('\n')) + fmt::format(R"(inlets.trunk.flow = {}
outlets.left.rcr = {{ proximal = "2e7 Pa*s/m^3", compliance = "1e-9 m^3/Pa", distal = "2e8 Pa*s/m^3" }}
outlets.right.rcr = {{ proximal = "3e7 Pa*s/m^3", compliance = "1e-9 m^3/Pa", distal = "3e8 Pa*s/m^3" }}
output = {{ fields = "25 ms", checkpoints = "50 ms", streamlines = 0 }}
grid.tolerance = 0.15)",
                                                        sine_flow(2, 1, 0.15));
}

TEST(Ladder, ErrorBarsCoverPoiseuillesFlow) {
  const Workspace work;
  const Result result = work.solve(open_pipe);
  const double shear = 4 * viscosity * 1.2e-6 / (std::numbers::pi * 8e-9);
  for (const auto& [key, exact] : {std::pair<std::string, double>("/wall/tawss_pa/mean", shear),
                                   {"/pressure_drops/pipe_end/mean_pa", 14 * shear},
                                   {"/openings/pipe_start/pressure_pa/mean", 14 * shear}}) {
    const double bar = result.summary.number("/uncertainty" + key);
    EXPECT_NEAR(result.summary.number(key), exact, bar) << key;
    EXPECT_LT(bar, 0.05 * exact) << key;
  }
  EXPECT_EQ(result.summary.text("/status"), "converged");
  EXPECT_FALSE(result.summary.has("/warnings/0"));
  EXPECT_EQ(result.summary.number("/grid/levels/0/spacing_m"), result.summary.number("/grid/spacing_m"));
  EXPECT_LT(result.summary.number("/grid/spacing_m"),
            result.summary.number("/grid/coarser/0/spacing_m") / 1.3);
  EXPECT_THAT(result.err, ContainsRegex("Expected +drop to pipe_end about 11 Pa"));
  EXPECT_THAT(result.err, HasSubstr("The next grid will take about"));
  EXPECT_THAT(result.out, ContainsRegex("Wall shear 0\\.7[0-9]+ \u00b1 0\\.0[0-9]+ Pa"));
  EXPECT_THAT(contents(result.folder / "report.html"), HasSubstr("Largest error bar"));
}

TEST(Ladder, OneGridHasNoErrorBars) {
  for (const char* key : {"grid.spacing=0.5 mm", "time.steps=8"}) {
    const Workspace work;
    const Result result = work.solve(open_pipe, {key});
    EXPECT_THAT(contents(result.folder / "summary.json"), HasSubstr(R"("uncertainty": null)"));
    EXPECT_FALSE(result.summary.has("/grid/tolerance"));
  }
}

TEST(Ladder, ATighterToleranceGoesOnFromTheLastGrid) {
  const Workspace work;
  const Result loose = work.solve(open_fork());
  const double tolerance = 0.9 * loose.summary.number("/grid/error");
  const Result tight =
      work.solve(open_fork(), {fmt::format("grid.tolerance={}", tolerance)}, Launch().resumed());
  EXPECT_LE(tight.summary.number("/grid/error"), tolerance);
  EXPECT_EQ(tight.summary.number("/grid/coarser/1/spacing_m"), loose.summary.number("/grid/spacing_m"));
}

TEST(Ladder, ARunTooShortToSettleDoesNotClimbOn) {
  const Result result = Workspace().attempt(open_pipe, {"grid.tolerance=0.2", "time.duration=10 ms"});
  EXPECT_EQ(result.status, 6);
  EXPECT_FALSE(result.summary.has("/grid/coarser/1/spacing_m"));
  EXPECT_THAT(result.err, HasSubstr("a finer grid would not help, so run for longer"));
}

TEST(Ladder, AFinishedGridOutlastsATighterToleranceThatIsStopped) {
  const Workspace work;
  const Result loose = work.solve(open_pipe, {"grid.tolerance=0.2"});
  const Result stopped =
      work.attempt(open_pipe, {"grid.tolerance=0.01", "time.wall_limit=1 us"}, Launch().resumed());
  EXPECT_EQ(stopped.status, 5);
  EXPECT_EQ(stopped.drop("pipe_end"), loose.drop("pipe_end"));
  EXPECT_EQ(stopped.summary.number("/grid/error"), loose.summary.number("/grid/error"));
}

TEST(Ladder, TheResolvedCaseGivesTheSameBits) {
  const Workspace first;
  const Workspace second;
  const Result wanted = first.solve(open_cavity);
  expect_identical(second.solve(contents(wanted.folder / "resolved.toml")), wanted);
}

TEST(Ladder, ABoxGoesOnFromItsCoarserFlowToTheSameAnswerSooner) {
  const std::string channel = R"(geometry = { box = [4, 1], unit = "m" }
    fluid = { density = "1 kg/m^3", viscosity = "0.05 Pa*s" }
    inlets.left = { side = "x-", speed = "1 m/s" }
    outlets.right = { side = "x+", pressure = "5 Pa" })";
  for (const auto& [text, key] :
       {std::pair(open_cavity, "/forces/lid/force_n/0"), {channel, "/pressure_drops/right/mean_pa"}}) {
    const Result warm = Workspace().solve(text, {"grid.tolerance=0.1"});
    const Result cold =
        Workspace().solve(text, {fmt::format("grid.spacing={} m", warm.summary.number("/grid/spacing_m"))});
    EXPECT_NEAR(warm.summary.number(key) / cold.summary.number(key), 1, 0.005) << key;
    EXPECT_LT(warm.summary.number("/grid/steps"), 0.6 * cold.summary.number("/grid/steps")) << key;
  }
}

TEST(Ladder, APouredBoxDoesNotRingBetweenOddAndEvenSteps) {
  const Workspace work;
  const Result even = work.solve(open_cavity, {"grid.tolerance=0.1"});
  const auto steps = std::llround(even.summary.number("/grid/steps"));
  const Result odd = work.solve(open_cavity, {fmt::format("time.steps={}", steps + 1)}, Launch().resumed());
  EXPECT_NEAR(odd.summary.number("/forces/total/force_n/0"), even.summary.number("/forces/total/force_n/0"),
              2e-5);
}

TEST(Ladder, ThePouredFlowsSoundIsAveragedOut) {
  const Workspace work;
  const Result result = work.solve(R"(geometry.unit = "mm"
    geometry.tubes.pipe = { points = [[0, 0, 0], [4, 6, 12]], radius = "2 mm" }
    geometry.tubes.sac = { points = [[2, 3, 6], [8, 2, 5]], radius = "1.8 mm" }
    inlets.pipe_start = { flow = "4 mL/s", profile = "plug" }
    outlets = { pipe_end.pressure = "0 Pa", sac.flow = "0 mL/s" }
    grid.tolerance = 0.5)");
  const Series pressure = column(result, "pipe_start_pressure_pa");
  const double crossing = 0.014 * std::sqrt(3.0) * result.summary.number("/grid/time_step_s") /
                          result.summary.number("/grid/spacing_m");
  const auto swing = [&](double from, double to) {
    const Statistics values = pressure.over({from * crossing, to * crossing});
    return values.max - values.min;
  };
  // Left alone, the sac rings louder then than before.
  EXPECT_LT(swing(6, 8), swing(2, 4) / 2);
}

TEST(Ladder, AToleranceThatCannotHoldIsRefused) {
  const Workspace work;
  const auto error_of = [&](const std::string& more) {
    const Result result = work.attempt(open_pipe + '\n' + more);
    EXPECT_EQ(result.status, 2) << more;
    return result.err;
  };
  EXPECT_THAT(error_of("grid.tolerance = 5"), HasSubstr("0.05 for 5%"));
  EXPECT_THAT(error_of("grid = { tolerance = 0.05, spacing = '1 mm' }"), HasSubstr("spacing"));
  EXPECT_THAT(error_of("grid.tolerance = 0.05\ntime.step = '1 us'"), HasSubstr("one grid only"));
}

void expect_to_climb_alike(const std::string& device) {
  const Workspace whole;
  const Result wanted = whole.solve(open_fork(), {}, {device});
  expect_identical(Workspace().solve(open_fork(), {}, parts(3, device)), wanted);

  const Workspace work;
  const auto stop = [&](const std::string& file, const std::string& signal, bool resumes) {
    Launch launch = watched(once_there_is(file) + "; kill -s " + signal + " $!");
    launch.device = device;
    return work.attempt(open_fork(), {}, resumes ? launch.resumed() : launch);
  };
  stop("checkpoint.bruit", "KILL", false);
  stop("summary.json", "KILL", true);
  stop("fields/.next-grid/frame_00001.vtu", "KILL", true);
  expect_identical(work.solve(open_fork(), {}, Launch{device}.resumed()), wanted);
}

TEST(Ladder, PartsAndKillsChangeNoBit) {
  expect_to_climb_alike("cpu");
}

TEST_F(Gpu, ALadderIsTheSameInPartsAndAfterKills) {
  expect_to_climb_alike("0");
}

TEST(Ladder, AStopLeavesTheLastFinishedGridsResults) {
  const Workspace work;
  const Result stopped = work.attempt(
      open_fork(), {}, watched(once_there_is("fields/.next-grid/frame_00001.vtu") + "; kill -s INT $!"));
  ASSERT_EQ(stopped.status, 5) << stopped.err;
  EXPECT_THAT(stopped.out, HasSubstr("those of the last finished grid: drop to"));
  EXPECT_EQ(stopped.summary.text("/status"), "interrupted");
  EXPECT_NEAR(stopped.flow("left") + stopped.flow("right"), 2e-6, 2e-8);
  EXPECT_THAT(contents(stopped.folder / "report.html"), HasSubstr("Mean pressure drop"));
  const std::vector<Frame> frames = stopped.frames();
  EXPECT_NEAR(frames.back().time, stopped.summary.number("/window/to_s"), 1e-9);
  EXPECT_EQ(frames.front().points.size(), frames.back().points.size());

  // The frames of the finer grid survive a forgotten --resume.
  work.attempt(open_fork(), {"time.wall_limit=1 us"});
  std::filesystem::rename(stopped.folder / "checkpoint.earlier.bruit", stopped.folder / "checkpoint.bruit");
  const Result finished = work.solve(open_fork(), {}, Launch().resumed());
  EXPECT_THAT(finished.err, testing::Not(HasSubstr("gone")));
  EXPECT_EQ(finished.frames().front().time, 0);
  EXPECT_FALSE(exists(finished.folder / "fields/.next-grid"));

  // Two cycles from the coarser flow are as good as several from rest.
  const Result from_rest = Workspace().solve(
      open_fork(), {fmt::format("grid.spacing={} m", finished.summary.number("/grid/spacing_m"))});
  EXPECT_NEAR(finished.summary.number("/window/to_s"), 0.3, 1e-9);
  const std::string peak = "/pressure_drops/left/peak_pa";
  EXPECT_NEAR(finished.summary.number(peak) / from_rest.summary.number(peak), 1, 0.01);
  EXPECT_NEAR(finished.drop("left") / from_rest.drop("left"), 1, 0.01);
  EXPECT_NEAR(finished.flow("left") / from_rest.flow("left"), 1, 0.005);
  EXPECT_NEAR(finished.pressure("trunk") / from_rest.pressure("trunk"), 1, 0.005);
}

}  // namespace
}  // namespace bruit::test
