// A run that is given no length stops when it has settled.
#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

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

}  // namespace
}  // namespace bruit::test
