// A run that is given no length stops when it has settled.
#include "lattice/convergence.hpp"

#include <numbers>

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

template <class Value>
lattice::Convergence judged(Value value, double end, const lattice::Settling& settling) {
  Series series;
  for (int k = 0; k <= 1000; ++k) {
    series.add(end * k / 1000, value(end * k / 1000));
  }
  return lattice::judge_convergence({{{series}}}, end, settling);
}

TEST(Convergence, ASlowDriftCannotHideInAShortRun) {
  const lattice::Settling settling = {.developed = 30, .steady_limit = 0.0025, .drift = {{1, 10}}};
  for (const double amplitude : {0.001, 0.01, 0.1}) {
    const auto value = [&](double time) { return 1 + amplitude * std::exp(-time / 10); };
    double end = 1.1;
    while (!judged(value, end, settling).converged) {
      end *= 1.1;
    }
    EXPECT_LT(value(end) - 1, 0.005) << amplitude;
    EXPECT_EQ(end < 1.2, amplitude < 0.005) << "only a harmless drift needs no waiting";
  }
}

TEST(Convergence, OneCycleIsEnoughIfACoarserGridsFirstWasRight) {
  const auto after_ringing = [](double ringing) {
    const auto value = [&](double time) {
      const double phase = 2 * std::numbers::pi * time;
      return 2 + std::cos(phase) + ringing * std::exp(-20 * time) * std::cos(30 * phase);
    };
    lattice::Settling settling = {.period = 1, .starts_from_rest = false};
    EXPECT_FALSE(judged(value, 1, settling).converged);
    settling.first_cycle = judged(value, 2, settling).first_cycle;
    return judged(value, 1, settling);
  };
  EXPECT_TRUE(after_ringing(0.03).converged);
  EXPECT_FALSE(after_ringing(0.3).converged);
}

TEST(Convergence, ARunCutShortSaysSo) {
  const Result result = Workspace().solve(steady_pipe(), {"time.steps=200"});
  EXPECT_EQ(result.summary.text("/status"), "finished");
  EXPECT_THAT(result.err, HasSubstr("run for longer"));
}

}  // namespace
}  // namespace bruit::test
