// A time step that follows the cycle.
#include "support/gpu.hpp"
#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

// Its flow rests for three quarters of the cycle.
const std::string resting_pulse = R"(geometry.unit = "mm"
geometry.tubes.pipe = { points = [[0, 0, 0], [2, 3, 6]], radius = "1 mm" }
inlets.pipe_start.profile = "womersley"
inlets.pipe_start.flow.times = [0, 0.01, 0.025, 0.04, 0.05, 0.2]
inlets.pipe_start.flow.values = [0.06, 0.3, 0.9, 0.3, 0.06, 0.06]
inlets.pipe_start.flow.unit = "mL/s"
outlets.pipe_end.rcr.proximal = "2e9 Pa*s/m^3"
outlets.pipe_end.rcr.compliance = "5e-12 m^3/Pa"
outlets.pipe_end.rcr.distal = "4e10 Pa*s/m^3"
sections.middle.at = [1, 1.5, 3]
drops.half = { from = "pipe_start", to = "middle" }
output.report = false
)";

const std::string on_levels = resting_pulse + R"(grid.tolerance = 0.5
grid.regions.middle = { at = [1.7, 1, 3], radius = "0.1 mm" }
)";

double steps_taken(const Result& result) {
  return std::stod(result.out.substr(result.out.rfind(" nodes, ") + 8));
}

TEST(Pacing, GivesTheAnswerOfAConstantStepInFewerSteps) {
  const std::string on_a_bed =
      resting_pulse.substr(0, resting_pulse.find("outlets.")) +
      resting_pulse.substr(resting_pulse.find("sections.")) +
      "outlets.pipe_end.coronary = { resting_flow = '10 mL/min', mean_pressure = '93 mmHg' }";
  for (const std::string& text : {resting_pulse + "fluid.carreau_yasuda = {}", on_a_bed}) {
    SCOPED_TRACE(text);
    const Result paced = Workspace().solve(text, {"grid.tolerance=0.5"});
    const Result constant =
        Workspace().solve(text, {fmt::format("grid.spacing={} m", paced.summary.number("/grid/spacing_m"))});
    EXPECT_LT(steps_taken(paced), 0.7 * paced.summary.number("/grid/steps"));
    EXPECT_EQ(steps_taken(constant), constant.summary.number("/grid/steps"));
    for (const char* key : {"/pressure_drops/pipe_end/mean_pa", "/pressure_drops/pipe_end/peak_pa",
                            "/wall/tawss_pa/mean", "/openings/pipe_end/pressure_pa/min"}) {
      EXPECT_NEAR(paced.summary.number(key) / constant.summary.number(key), 1, 0.01) << key;
    }
    // A section is read only 64 times in a cycle, whose peak is twenty times this mean.
    EXPECT_NEAR(paced.summary.number("/drops/half/mean_pa") / constant.summary.number("/drops/half/mean_pa"),
                1, 0.03);
    EXPECT_NEAR(paced.flow("pipe_end") / paced.flow("pipe_start"), 1, 0.002);
  }
}

void expect_to_pace_alike(const std::string& device) {
  const Workspace whole;
  const Result wanted = whole.solve(on_levels, {}, {device});
  ASSERT_TRUE(wanted.summary.has("/grid/levels/1/spacing_m"));
  EXPECT_LT(steps_taken(wanted), 0.7 * wanted.summary.number("/grid/steps"));
  EXPECT_NEAR(wanted.flow("pipe_end") / wanted.flow("pipe_start"), 1, 0.002);

  // It stops in the rest, between two hooks.
  const Workspace work;
  const double steps = 0.13 / wanted.summary.number("/grid/time_step_s") / 1.5;
  work.attempt(on_levels, {"time.wall_limit=1 ms"}, {device});
  const Result stopped = work.solve(replaced(on_levels, "grid.tolerance = 0.5", ""),
                                    {fmt::format("time.steps={}", std::lround(steps / 16) * 16 + 3)},
                                    parts(2, device).resumed());
  EXPECT_LT(steps_taken(stopped), 0.9 * steps);
  expect_identical(work.solve(on_levels, {}, Launch{device}.resumed()), wanted);
}

TEST(Pacing, PartsAndStopsChangeNoBit) {
  expect_to_pace_alike("cpu");
}

TEST_F(Gpu, PacingIsTheSameInPartsAndAfterStops) {
  expect_to_pace_alike("0");
}

}  // namespace
}  // namespace bruit::test
