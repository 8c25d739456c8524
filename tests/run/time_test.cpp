// A run ends when it was asked to, and its frames come at their times.
#include <algorithm>

#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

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
