// A vessel's run ends when it settles, when it fails, or when it was asked to.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "case/read_case.hpp"
#include "study/solve.hpp"
#include "study/vessel/vessel_simulation.hpp"
#include "vessel_runs.hpp"

namespace bruit::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Convergence, ASteadyRunStopsWithinATenthOfAPercentOfItsLimit) {
  const std::string text = stenosis(24) + "inlets.pipe_start.flow = '2 mL/s'\n";
  const Result stopped = Workspace().solve(text);
  const Result longer =
      Workspace().solve(text, {fmt::format("time.steps={:.0f}", 3 * stopped.summary.number("/grid/steps"))});
  EXPECT_EQ(stopped.summary.text("/status"), "converged");
  EXPECT_NEAR(stopped.drop("pipe_end") / longer.drop("pipe_end"), 1, 1e-3);
}

// The viscous time is several periods, so each cycle changes little and much is still to come.
TEST(Convergence, APulsatileRunStopsWithinOnePercentOfItsLimit) {
  const std::string text = short_pipe() + "outlets.pipe_end.pressure = '0 Pa'\ninlets.pipe_start.flow = " +
                           sine_flow(0.1, 0.05, 0.02) + "\n";
  const Result stopped = Workspace().solve(text);
  const Result longer = Workspace().solve(text, {"time.cycles=30"});
  EXPECT_EQ(stopped.summary.text("/status"), "converged");
  EXPECT_NEAR(stopped.drop("pipe_end") / longer.drop("pipe_end"), 1, 0.01);
}

TEST(Convergence, ARunCutShortSaysSo) {
  const Result result = Workspace().solve(steady_pipe(), {"time.steps=200"});
  EXPECT_EQ(result.summary.text("/status"), "finished");
  EXPECT_THAT(result.err, HasSubstr("run for longer"));
}

TEST(Divergence, EndsWithStatusThreeAndThePlaceAndTime) {
  const Workspace work;
  const Result result = work.attempt(
      stenosis(24), {"inlets.pipe_start.flow=100 mL/s", "solver.collision=bgk", "solver.turbulence=none"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.summary.text("/status"), testing::AnyOf("diverged", "implausible"));
  EXPECT_THAT(result.err,
              AllOf(ContainsRegex(R"(at \(.*\) mm)"), HasSubstr("t = "), HasSubstr("regularised")));
  EXPECT_GT(result.summary.number("/failure/time_s"), 0);
  EXPECT_NEAR(result.summary.number("/failure/place_m/0"), 0, 0.006);
  EXPECT_FALSE(result.summary.has("/pressure_drops/pipe_end/mean_pa"));
}

// Gives the nodes within a millimetre of the outlet's centre this speed on the lattice.
study::Summary planted(double speed, int step) {
  const compute::Device device = compute::Device::cpu(1);
  const Case setup = parse_case(steady_pipe(), "case.toml", {"time.step=200 us"});
  study::VesselSimulation simulation(study::plan_vessel(setup, {device}));
  simulation.start(device);
  simulation.advance(step);
  const geometry::Voxels& voxels = simulation.voxels();
  const std::vector<lbm::NodeFlow> jet = {{0, voxels.grid().along_grid(Vec3{0, 0, speed})}};
  for (geometry::NodeId node = 0; node < voxels.count(); ++node) {
    if (norm(voxels.position(node) - Vec3{0, 0, 0.008}) < 0.001) {
      simulation.flow().solver().set_flow(node, jet);
    }
  }
  study::Recorder recorder(simulation);
  return study::solve(simulation, recorder);
}

TEST(Divergence, ANotANumberStopsTheRunAndIsPlaced) {
  const study::Summary summary = planted(std::numeric_limits<double>::quiet_NaN(), 300);
  EXPECT_EQ(summary.status, study::Status::diverged);
  EXPECT_LT(summary.steps, 1300);
  EXPECT_LT(norm(summary.failure.value_or(lbm::Failure()).place - Vec3{0, 0, 0.008}), 0.0025);
}

TEST(Divergence, ASpuriousJetAtACapStopsTheRun) {
  const study::Summary summary = planted(0.2, 2 * blood::VesselFlow::survey_interval - 2);
  EXPECT_EQ(summary.status, study::Status::implausible);
  EXPECT_LT(summary.steps, 2 * blood::VesselFlow::survey_interval + 1000);
  EXPECT_THAT(summary.warnings,
              testing::Contains(AllOf(HasSubstr("jet"), HasSubstr("\"pipe_end\""), HasSubstr("t = "))));
}

TEST(Time, FrameZeroIsTheStartAndTheRunEndsWhenAsked) {
  for (const std::string step : {"output.fields=10 ms", "time.step=0.33 ms"}) {
    const Workspace work;
    const Result result = work.solve(steady_pipe(), {"time.duration=47 ms", "output.fields=10 ms", step});
    const double taken = result.summary.number("/grid/time_step_s");
    EXPECT_NEAR(result.summary.number("/grid/steps") * taken, 0.047, 1e-14);
    const std::vector<double> times = result.history().at("time_s");
    EXPECT_EQ(times.front(), 0);
    EXPECT_NEAR(times.back(), 0.047, 1e-14);

    const std::vector<Frame> frames = result.frames();
    ASSERT_EQ(frames.size(), 6);
    for (int k = 0; k < 5; ++k) {
      EXPECT_NEAR(frames[k].time, 0.01 * k, 0.501 * taken);
    }
    EXPECT_NEAR(frames[5].time, 0.047, 1e-12);
    EXPECT_EQ(frames[0].time, 0);
    EXPECT_TRUE(std::ranges::all_of(frames[0].velocities, [](const Vec3& u) { return norm(u) < 1e-12; }));
  }
}

TEST(Time, StepsAndCyclesAreCountedExactly) {
  for (const int steps : {1, 7, 257}) {
    const Workspace work;
    const Result result = work.solve(steady_pipe(), {fmt::format("time.steps={}", steps), "time.step=1 ms"});
    EXPECT_EQ(result.summary.number("/grid/steps"), steps);
    EXPECT_NEAR(result.history().at("time_s").back(), steps * 1e-3, 1e-14);
  }
  const Workspace work;
  const Result result =
      work.solve(steady_pipe(), {"inlets.pipe_start.flow=" + sine_flow(0.2, 0.1, 0.37), "time.cycles=3"});
  EXPECT_NEAR(result.history().at("time_s").back(), 1.11, 1e-12);
}

}  // namespace
}  // namespace bruit::test
