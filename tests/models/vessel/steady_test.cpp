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

// The jet swings, so the rounds stall between the two stops.
TEST(Steady, AFlowThatStallsGoesOnInTimeWhereverItWasStopped) {
  const std::string jet = R"(geometry.unit = "mm"
      geometry.tubes.pipe.points = [[0, 0, 0], [1, 2, 3], [2, 4, 6], [3, 6, 9], [9, 18, 27]]
      geometry.tubes.pipe.radius = ["2 mm", "2 mm", "1 mm", "2 mm", "2 mm"]
      inlets.pipe_start.flow = "4 mL/s"
      outlets.pipe_end.pressure = "0 Pa"
      output = { report = false, streamlines = 0, wall = false })";
  const auto after = [&](const std::vector<int>& stops) {
    const Workspace work;
    Result last = work.attempt(jet, {"time.wall_limit=1 us"});
    for (const int steps : stops) {
      last = work.attempt(jet, {fmt::format("time.steps={}", steps)}, parts(steps % 3 + 1).resumed());
    }
    return last.history();
  };
  const auto whole = after({2600});
  const auto in_pieces = after({301, 2002, 2600});
  EXPECT_EQ(in_pieces.at("pipe_start_pressure_pa").back(), whole.at("pipe_start_pressure_pa").back());
}

}  // namespace
}  // namespace bruit::test
