// Slow steady flows, which the ladder solves implicitly.
#include <numbers>

#include "support/gpu.hpp"
#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

// At Re 180. Its first grid has 6 cells across the side branch.
const std::string forked = R"(geometry.unit = "mm"
geometry.tubes.main = { points = [[0, 0, 0], [2, 3, 7], [5, 4, 16]], radius = "2 mm" }
geometry.tubes.side = { points = [[2, 3, 7], [-4, 7, 12]], radius = "1.3 mm" }
output = { report = false, streamlines = 0 }
)";
const std::string given_flow = "inlets.main_start.flow = '2 mL/s'\n";
const std::string open_ends = "outlets = { main_end.pressure = '0 Pa', side.pressure = '0 Pa' }\n";

struct Rules {
  std::string name;
  std::string keys;

  friend std::ostream& operator<<(std::ostream& out, const Rules& rules) { return out << rules.name; }
};

// A run that is resumed with a number of steps ends on its first grid.
void expect_as_marched(const std::string& keys, const std::string& device) {
  const Workspace work;
  work.attempt(forked + keys, {"grid.tolerance=0.4", "time.wall_limit=1 us"}, {device});
  const Result found = work.solve(forked + keys, {"time.steps=2048"}, Launch{device}.resumed());
  const Result marched = Workspace().solve(
      forked + keys, {fmt::format("grid.spacing={} m", found.summary.number("/grid/spacing_m"))}, {device});
  EXPECT_NEAR(found.flow("side") / marched.flow("side"), 1, 0.005);
  EXPECT_NEAR(found.flow("main_start") / marched.flow("main_start"), 1, 0.005);
  EXPECT_NEAR(found.drop("side") / marched.drop("side"), 1, 0.005);
  EXPECT_NEAR(found.pressure("side"), marched.pressure("side"), 0.01 * marched.drop("side"));
  const std::string shear = "/wall/tawss_pa/mean";
  EXPECT_NEAR(found.summary.number(shear) / marched.summary.number(shear), 1, 0.005);
  EXPECT_NEAR(found.summary.number("/checks/wall_leak"), 0, 0.003);
}

class ImplicitFlow : public testing::TestWithParam<Rules> {};

TEST_P(ImplicitFlow, IsTheOneThatMarchingReaches) {
  expect_as_marched(GetParam().keys, "cpu");
}

INSTANTIATE_TEST_SUITE_P(
    Fork, ImplicitFlow,
    testing::Values(Rules{"OpenEnds", given_flow + open_ends},
                    Rules{"DrivenByPressure", "inlets.main_start.pressure = '5 Pa'\n" + open_ends},
                    Rules{"Shares", given_flow + "outlets = { main_end.share = 0.6, side.share = 0.4 }"},
                    Rules{"Thinning",
                          "inlets.main_start.flow = '0.2 mL/s'\nfluid.carreau_yasuda = {}\n" + open_ends},
                    Rules{"Beds", R"(inlets.main_start.pressure = "90 mmHg"
            outlets.main_end.resistance = "60 mmHg*s/mL"
            outlets.side.coronary = { resting_flow = "40 mL/min", mean_pressure = "90 mmHg", myocardial_pressure = "20 mmHg" })"}),
    testing::PrintToStringParamName());

TEST_F(Gpu, AnImplicitFlowIsTheOneThatMarchingReaches) {
  expect_as_marched(given_flow + open_ends, "0");
}

// Marching takes over 4000 steps on the last grid.
TEST(Steady, ALongPipeSettlesInAFewRounds) {
  const Result result = Workspace().solve(R"(
      geometry = { unit = "mm", tubes.pipe = { points = [[0, 0, 0], [12, 18, 36]], radius = "1 mm" } }
      inlets.pipe_start.flow = "0.6 mL/s"
      outlets.pipe_end.pressure = "0 Pa"
      output = { report = false, streamlines = 0 })");
  EXPECT_LE(result.summary.number("/grid/steps"), 1536);
  const double poiseuille = 8 * viscosity * 0.042 * 0.6e-6 / (std::numbers::pi * 1e-12);
  EXPECT_NEAR(result.drop("pipe_end"), poiseuille,
              result.summary.number("/uncertainty/pressure_drops/pipe_end/mean_pa"));
}

// At Re 290. An implicit solution holds them steady, with a drop that is an eighth too low.
TEST(Steady, JetsThatMeetAreFoundToSwing) {
  const Result result = Workspace().solve(R"(geometry.unit = "mm"
      geometry.tubes.both = { points = [[0, 0, 0], [0, 0, 20]], radius = "1.5 mm" }
      geometry.tubes.chamber = { points = [[0, 0, 9.9], [0.1, 0, 10.1]], radius = "5 mm", closed = true }
      geometry.tubes.drain = { points = [[0, 0, 10], [13, 1, 10]], radius = "2.5 mm" }
      inlets = { both_start.flow = "2.6 mL/s", both_end.flow = "2.6 mL/s" }
      outlets.drain.pressure = "0 Pa"
      grid.tolerance = 0.3
      output = { report = false, streamlines = 0 })");
  EXPECT_THAT(result.out, testing::HasSubstr("the flow fluctuates"));
  EXPECT_NEAR(result.pressure("both_start") + result.pressure("both_end"), 256, 13);
}

// The junction is about to lose its symmetry, so the rounds stall between the two stops.
TEST(Steady, AFlowThatStallsGoesOnInTimeWhereverItWasStopped) {
  const std::string tee = R"(geometry.unit = "mm"
      geometry.tubes.bar = { points = [[-16, -4, -2], [16, 4, 2]], radius = "2 mm" }
      geometry.tubes.stem = { points = [[0, 0, 0], [1, -12, 16]], radius = "2 mm" }
      inlets.stem.flow = "7.8 mL/s"
      outlets = { bar_start.resistance = "1 mmHg*s/mL", bar_end.resistance = "1.5 mmHg*s/mL" }
      output = { report = false, streamlines = 0, wall = false })";
  const auto after = [&](const std::vector<int>& stops) {
    const Workspace work;
    Result last = work.attempt(tee, {"time.wall_limit=1 us"});
    for (const int steps : stops) {
      last = work.attempt(tee, {fmt::format("time.steps={}", steps)}, parts(steps % 3 + 1).resumed());
    }
    return last.history();
  };
  const auto whole = after({3200});
  const auto in_pieces = after({301, 2802, 3200});
  EXPECT_EQ(in_pieces.at("stem_pressure_pa").back(), whole.at("stem_pressure_pa").back());
}

}  // namespace
}  // namespace bruit::test
