// `bruit refine`, and its extrapolation.
#include <numbers>

#include "studies.hpp"
#include "studies/refine/extrapolate.hpp"
#include "support/gas_cases.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using std::numbers::pi;
using studies::extrapolate;
using studies::Trend;
using testing::HasSubstr;

TEST(Extrapolate, RecoversAManufacturedOrderAndLimitAtUnequalRatios) {
  for (const std::array<double, 3> h : {std::array{0.4, 0.3, 0.22}, {1.0, 0.8, 0.4}, {4.0, 2.0, 1.7}}) {
    for (const double order : {0.7, 1.0, 2.0, 3.0}) {
      const auto value = [&](int k) { return -5 + 0.3 * std::pow(h[k], order); };
      const studies::Extrapolation found = extrapolate(h, {value(0), value(1), value(2)});
      ASSERT_EQ(found.trend, Trend::converging);
      EXPECT_NEAR(*found.order, order, 1e-9);
      EXPECT_NEAR(*found.limit, -5, 1e-9);
      EXPECT_NEAR(*found.gci, 1.25 * (value(2) + 5) / -value(2), 1e-9);
    }
  }
}

TEST(Extrapolate, GivesNoLimitForAnIrregularSeries) {
  const std::array h = {4.0, 2.0, 1.0};
  const std::vector<std::pair<std::array<double, 3>, Trend>> series = {
      {{1.4, 0.9, 1.02}, Trend::not_monotone},     {{1.0, 1.0, 1.1}, Trend::not_monotone},
      {{1.0, 1.1, 1.3}, Trend::diverging},         {{1.21, 1.1, 1.0}, Trend::implausible_order},
      {{7.0, 1.1, 1.0}, Trend::implausible_order}, {{1.004, 1.001, 1.0}, Trend::within_noise},
      {{1.0, 1.0, 1.0}, Trend::within_noise}};
  for (const auto& [values, trend] : series) {
    const studies::Extrapolation found = extrapolate(h, values, 0.002);
    EXPECT_EQ(found.trend, trend) << values[0];
    EXPECT_FALSE(found.limit || found.gci || found.uncertainty);
  }
  // These differences shrink, but only as those of log h do.
  EXPECT_FALSE(extrapolate({4, 2, 1.6}, {std::log(4.0), std::log(2.0), std::log(1.6)}).limit);
}

TEST(Extrapolate, GivesTheLaddersErrorBarForAnyTrend) {
  EXPECT_NEAR(extrapolate({4, 2, 1}, {16, 4, 1}).error_bar, 1.25, 1e-12);
  // The ladder does not believe an order above two, and these swing about 1.
  EXPECT_GT(extrapolate({4, 2, 1}, {64, 8, 1}).error_bar, 1.25);
  EXPECT_GT(extrapolate({4, 2, 1}, {1.4, 0.9, 1.02}).error_bar, 0.02);
}

TEST(Refine, ExtrapolatesAChannelsFlowToPoiseuilles) {
  const Workspace work;
  work.write("case.toml", R"(geometry = { box = [4, 4], unit = "mm" }
    inlets.left = { side = "x-", pressure = "0.05 Pa" }
    outlets.right.side = "x+")");
  const Outcome outcome = on_cpu(work, {"refine", "case.toml", "--spacings", "0.5mm,0.25mm,0.125mm"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const JsonFile json = json_in(work, "case.refine.out/refinement.json");
  const auto flow = [&](const std::string& key) {
    return json.number("/quantities/openings.right.flow_m3_s.mean/" + key);
  };
  const double exact = std::pow(0.004, 3) * 0.05 / (12 * 0.004 * 0.004);
  EXPECT_NEAR(flow("order"), 2, 0.5);
  EXPECT_NEAR(flow("extrapolated"), exact, std::abs(flow("fine") - exact) / 2);
  EXPECT_NEAR(flow("fine"), exact, flow("uncertainty"));
  EXPECT_NEAR(json.number("/runs/coarse/time_step_s") / json.number("/runs/fine/time_step_s"), 16, 1e-9);
}

TEST(Refine, BoundsTheErrorOfAPoiseuillePipe) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  const Outcome outcome =
      on_cpu(work, {"refine", "case.toml", "--set", "solver.lattice=D3Q19", "--set",
                    "geometry.tubes.pipe.points=[[0, 0, 0], [2.13809, 4.27618, 6.41427]]"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const JsonFile json = json_in(work, "case.refine.out/refinement.json");
  const auto drop = [&](const std::string& key) {
    return json.number("/quantities/pressure_drops.pipe_end.mean_pa/" + key);
  };
  const double exact = 8 * 0.004 * 0.008 * 0.2e-6 / (pi * std::pow(0.002, 4));
  EXPECT_NEAR(drop("fine"), exact, drop("uncertainty"));
  EXPECT_TRUE(json.has("/quantities/wall.tawss_pa.p99/fine"));

  const JsonFile middle = json_in(work, "case.refine.out/middle/summary.json");
  const JsonFile halved = json_in(work, "case.refine.out/half_step/summary.json");
  EXPECT_EQ(middle.number("/grid/spacing_m"), 0.5e-3);
  EXPECT_EQ(halved.number("/grid/time_step_s"), middle.number("/grid/time_step_s") / 2);
  EXPECT_EQ(drop("half_step_change"), halved.number("/pressure_drops/pipe_end/mean_pa") - drop("middle"));
  for (const std::string run : {"coarse", "fine", "half_step"}) {
    EXPECT_EQ(json_in(work, "case.refine.out/" + run + "/summary.json").text("/solver/collision"),
              middle.text("/solver/collision"));
  }
}

TEST(Refine, KeepsTheEndOfARunGivenInSteps) {
  const Workspace work;
  work.write("case.toml", pulsing_fork() + "\ntime = { step = \"0.1 ms\", steps = 200 }");
  const Outcome outcome = on_cpu(work, {"refine", "case.toml", "--spacings", "0.5mm,0.9 mm, 0.07cm"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const std::string run : {"coarse", "middle", "fine", "half_step"}) {
    const JsonFile summary = json_in(work, "case.refine.out/" + run + "/summary.json");
    EXPECT_NEAR(summary.number("/grid/steps") * summary.number("/grid/time_step_s"), 0.02, 1e-12);
  }
  const JsonFile json = json_in(work, "case.refine.out/refinement.json");
  EXPECT_NEAR(json.number("/quantities/shares.left/fine") + json.number("/quantities/shares.right/fine"), 1,
              1e-12);
}

TEST(Refine, ExtrapolatesABumpsDragToNothing) {
  const Workspace work;
  work.write("case.toml", gas::bump);
  const Outcome outcome =
      on_cpu(work, {"refine", "case.toml", "--set", "freestream.mach=0.5", "--cells", "24,48,96"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(json_in(work, "case.refine.out/fine/summary.json").number("/grid/fluid_nodes"), 97 * 33);
  EXPECT_FALSE(fs::exists(work.path() / "case.refine.out/half_step"));
  // A subsonic inviscid flow has no drag.
  const JsonFile json = json_in(work, "case.refine.out/refinement.json");
  EXPECT_NEAR(json.number("/quantities/forces.lower.cd/extrapolated"), 0,
              json.number("/quantities/forces.lower.cd/fine") / 4);
}

TEST(Refine, RefusesBadGridsBeforeAnyRun) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  for (const std::string list : {"0.5mm,0.4mm", "0.5,0.4,0.3", "0,5mm,0,4mm,0,3mm", "0.5mm,0.5mm,0.3mm",
                                 "0.5mm,0.4mm,0mm", "9mm,0.5mm,0.4mm"}) {
    const Outcome outcome = on_cpu(work, {"refine", "case.toml", "--spacings", list});
    EXPECT_EQ(outcome.status, 2) << list;
    EXPECT_THAT(outcome.err, HasSubstr("--spacings"));
  }
  EXPECT_EQ(on_cpu(work, {"refine", "case.toml", "--spacings", "0.5mm,0.4mm,1um"}).status, 4);
  EXPECT_EQ(on_cpu(work, {"refine", "case.toml", "--cells", "8,16,32"}).status, 2);
  EXPECT_FALSE(fs::exists(work.path() / "case.refine.out"));
}

}  // namespace
}  // namespace bruit::test
