// Elastic walls: their stiffness from a case, and runs with them.
#include <fstream>
#include <numbers>

#include "io/write_meshes.hpp"
#include "support/gpu.hpp"
#include "support/in_process.hpp"
#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

// 4 mm wide and 21 mm long, with a pulse of about 30 mmHg.
const std::string beating_pipe = R"(geometry.unit = "mm"
geometry.tubes.pipe = { points = [[0, 0, 0], [6, 9, 18]], radius = "2 mm" }
inlets.pipe_start.flow = { times = [0, 0.02, 0.04, 0.06, 0.1], values = [0.4, 1.2, 1.2, 0.4, 0.4], unit = "mL/s" }
outlets.pipe_end.rcr = { proximal = "2e9 Pa*s/m^3", compliance = "2e-12 m^3/Pa", distal = "1.5e10 Pa*s/m^3" }
)";
constexpr double beating_volume = std::numbers::pi * 4e-6 * 0.021;
constexpr double at_six_metres = beating_volume / (density * 36);

vessel::Vessel vessel_with(const std::string& text) {
  vessel::Case setup = std::get<vessel::Case>(parse_any_case(text, "case.toml", {}));
  // What is written must read as the same wall.
  setup = std::get<vessel::Case>(parse_any_case(vessel::write_case(setup).text(), "case.toml", {}));
  return vessel::make_vessel(setup);
}

double compliance_with(const std::string& wall) {
  return vessel_with(beating_pipe + wall).wall()->compliance();
}

TEST(ElasticWall, FollowsTheThinWallLaw) {
  EXPECT_NEAR(compliance_with("wall.wave_speed = '6 m/s'") / at_six_metres, 1, 0.01);
  const double law = 2 * beating_volume * 2e-3 / (7e5 * 2e-4);
  EXPECT_NEAR(compliance_with("wall = { modulus = '700 kPa', thickness = '0.2 mm' }") / law, 0.75, 0.01);
  EXPECT_NEAR(compliance_with("wall = { modulus = '0.7 MPa', thickness_ratio = 0.1, poisson = 0 }") / law, 1,
              0.01);
  EXPECT_NEAR(compliance_with("wall = { wave_speed = '6 m/s', support = '38160 kPa/m' }") / at_six_metres,
              0.5, 0.01);
}

TEST(ElasticWall, PartsHaveTheirOwnStiffness) {
  const std::string stent = R"(wall.wave_speed = "6 m/s"
wall.parts.stent = { at = [2, 3, 6], to = [4, 6, 12], radius = "3 mm", rigid = true }
)";
  EXPECT_NEAR(compliance_with(stent) / at_six_metres, 2.0 / 3, 0.02);
  EXPECT_EQ(compliance_with(replaced(stent, "3 mm", "2 mm")), compliance_with(stent));
  EXPECT_NEAR(
      compliance_with(stent + "wall.parts.all = { faces = 'pipe', wave_speed = '3 m/s' }") / at_six_metres,
      8.0 / 3, 0.08);
  const std::string only_part =
      "wall.parts.sac = { at = [0, 0, 0], to = [2, 3, 6], radius = '3 mm', wave_speed = '6 m/s' }\n";
  EXPECT_NEAR(compliance_with(only_part) / at_six_metres, 1.0 / 3, 0.02);
  EXPECT_EQ(vessel_with(beating_pipe + only_part + "wall.rigid = true").wall(), nullptr);
}

TEST(ElasticWall, AThinBranchHasItsOwnRadius) {
  const vessel::Vessel vessel = vessel_with(beating_pipe + R"(wall.wave_speed = "6 m/s"
geometry.tubes.side = { points = [[3, 4.5, 9], [11, 3, 8]], radius = "0.5 mm" }
outlets.side.resistance = "1e11 Pa*s/m^3")");
  const auto radius_at = [&](const Vec3& place) {
    return vessel.wall()->points()[vessel.wall()->nearest(place * 1e-3).first].radius;
  };
  EXPECT_NEAR(radius_at({6.5, 4.4, 8.6}) / 0.5e-3, 1, 0.03);
  EXPECT_NEAR(radius_at({1, 5, 9}) / 2e-3, 1, 0.03);
  EXPECT_NEAR(radius_at({2, 0, 0}) / 2e-3, 1, 0.03);
}

TEST(ElasticWall, TakesAnArrayFromASurface) {
  const Scratch folder;
  const geometry::Mesh mesh = vessel_with(beating_pipe).shape().mesh();
  io::Field speeds = {"pwv", 1, {}};
  for (const Vec3& point : mesh.points) {
    speeds.values.push_back(300 + 300 * dot(point, unit(Vec3{6, 9, 18})) / 0.021);
  }
  io::write_surface(folder.path() / "wall.vtp", mesh, 1e-3, {speeds});
  const std::string wall = fmt::format(
      "wall.wave_speed = {{ array = 'pwv', unit = 'cm/s', file = '{}/wall.vtp' }}", folder.path().string());
  EXPECT_NEAR(compliance_with(wall) / at_six_metres, 2, 0.03);
  EXPECT_THAT(refusal([&] { compliance_with(replaced(wall, "'pwv'", "'speed'")); }),
              testing::HasSubstr("has \"pwv\""));
  io::write_surface(folder.path() / "wall.vtp", mesh, 1e-2, {speeds});
  EXPECT_THAT(refusal([&] { compliance_with(wall); }), testing::HasSubstr("does not cover"));
}

TEST(ElasticWall, WhatCannotBeRightIsRefused) {
  const std::string shares =
      beating_pipe.substr(0, beating_pipe.find("outlets.")) + "outlets.pipe_end.share = 1\n";
  for (const auto& [text, cause] : {
           std::pair(beating_pipe + "wall.modulus = '1 MPa'", "stiffness is missing"),
           {beating_pipe + "wall = { wave_speed = '6 m/s', thickness = '1 mm' }", "stands for"},
           {beating_pipe + "wall = { wave_speed = '6 m/s', parts.a = { faces = 'pipe', poisson = 0.2 } }",
            "stands for"},
           {beating_pipe + "wall = { modulus = '1 MPa', thickness = '0.2 m' }", "thicker than"},
           {beating_pipe + "wall = { wave_speed = '2 m/s', imaged_at = '0 Pa' }", "would stretch"},
           {beating_pipe + "wall.wave_speed = '6 m/s'\nsolver.walls = 'bouzidi'", "only quadratic"},
           {beating_pipe + "wall = { wave_speed = '6 m/s', parts.a = { faces = 'pip' } }",
            "did you mean \"pipe\""},
           {beating_pipe + "wall = { wave_speed = '6 m/s', parts.a = { at = [9, 0, 0], radius = '1 mm' } }",
            "holds none"},
           {shares + "wall.wave_speed = '6 m/s'", "shares leave open"},
       }) {
    const Result result = Workspace().attempt(text);
    EXPECT_EQ(result.status, 2) << text;
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
  }
}

// So short a pipe is one more compliance before its Windkessel.
TEST(ElasticWall, AShortPipeIsACompliance) {
  const std::string bed =
      beating_pipe.substr(0, beating_pipe.find("outlets.")) +
      "outlets.pipe_end.coronary = { resting_flow = '40 mL/min', mean_pressure = '93 mmHg' }\n";
  for (const std::string& rigid : {beating_pipe, bed}) {
    const std::string text =
        rigid + "wall = { wave_speed = '6 m/s', damping = '1e5 Pa*s/m' }\ngrid.spacing = '0.57 mm'";
    const vessel::Forecast lumped = vessel::make_forecast(vessel_with(text));
    const Workspace work;
    const Result result = work.solve(text, {"time.cycles=3", "output.fields=none"});
    const auto [low, high] = std::ranges::minmax(lumped.wall_pressures.values);
    EXPECT_NEAR(result.summary.number("/openings/pipe_end/pressure_pa/max"), high, 0.04 * (high - low));
    EXPECT_NEAR(result.summary.number("/openings/pipe_end/pressure_pa/min"), low, 0.04 * (high - low));
    EXPECT_NEAR(result.summary.number("/wall_motion/peak_strain") / (high - low) * 2 * density * 36, 1, 0.06);
    EXPECT_NEAR(result.summary.number("/wall_motion/paths/0/wave_speed_m_s"), 6, 0.06);
    EXPECT_NEAR(result.summary.number("/mass_imbalance"), 0, 2e-3);
    EXPECT_TRUE(exists(result.folder / "wall_motion.vtp"));
  }
}

TEST(ElasticWall, DampingLowersTheChangeOfAreaAsItDoesThatOfVolume) {
  const Result result =
      Workspace().solve(beating_pipe + "wall = { wave_speed = '6 m/s', damping = '1e6 Pa*s/m' }",
                        {"grid.spacing=0.57 mm", "time.cycles=3", "output.fields=none"});
  const double swing = result.summary.number("/wall_motion/volume_swing_m3") / beating_volume;
  EXPECT_NEAR(result.summary.number("/wall_motion/paths/0/largest_area_change") / swing, 1, 0.05);
}

// The pulse swings the lattice's pressure at the outlet, whose extension then stores fluid.
TEST(ElasticWall, AnOutletsFlowGoesWithItsPressure) {
  const Workspace work;
  const Result run =
      work.solve(beating_pipe.substr(0, beating_pipe.find("outlets.")) + R"(wall.wave_speed = "1.5 m/s"
outlets.pipe_end.resistance = "5e9 Pa*s/m^3"
grid.spacing = "0.57 mm"
time.cycles = 1
output = { fields = "none", report = false })");
  const Series pressure = column(run, "pipe_end_pressure_pa");
  const Window after_start = {0.02, 0.099};
  const Statistics swing = pressure.over(after_start);
  Series drop = column(run, "pipe_end_flow_m3_s");
  std::ranges::for_each(drop.values, [](double& flow) { flow *= 5e9; });
  const Statistics gap = (pressure - drop).over(after_start);
  EXPECT_LT(larger_or_nan(gap.max, -gap.min), 0.03 * (swing.max - swing.min));
}

TEST(ElasticWall, ASteadyFlowOnlyStrainsIt) {
  const std::string steady =
      beating_pipe + "wall = { wave_speed = '5 m/s', imaged_at = '0 Pa' }\ngrid.spacing = '0.57 mm'";
  const Result result = Workspace().solve(
      steady, {"inlets.pipe_start.flow=0.6 mL/s", "wall.wave_speed=9 m/s",
               "wall.parts.bleb={ at = [3, 6.3, 8.1], radius = '0.7 mm', wave_speed = '5 m/s' }"});
  EXPECT_NEAR(result.summary.number("/wall_motion/peak_strain"), 10200 / (2 * density * 25), 0.005);
  EXPECT_THAT(result.out + result.err, testing::HasSubstr("strain reaches 19%"));
}

void expect_walls_to_move_alike(const std::string& device) {
  const std::string text = R"(geometry.unit = "mm"
geometry.tubes.pipe = { points = [[0, 0, 0], [2, 3, 6]], radius = "1 mm" }
inlets.pipe_start.flow = { times = [0, 0.01, 0.025, 0.04, 0.07], values = [0.06, 0.3, 0.6, 0.06, 0.06], unit = "mL/s" }
outlets.pipe_end.rcr = { proximal = "2e9 Pa*s/m^3", compliance = "2e-12 m^3/Pa", distal = "4e10 Pa*s/m^3" }
wall.wave_speed = "3.5 m/s"
output.report = false
grid.regions.middle = { at = [1.7, 1, 3], radius = "0.1 mm" }
)";
  const Workspace whole;
  const Result wanted = whole.solve(text, {"grid.tolerance=0.5"}, {device});
  ASSERT_TRUE(wanted.summary.has("/grid/levels/1/spacing_m"));
  // Longer steps in diastole made a ringing tube's outflow swing three times too far.
  EXPECT_EQ(std::stod(wanted.out.substr(wanted.out.rfind(" nodes, ") + 8)),
            wanted.summary.number("/grid/steps"));
  EXPECT_TRUE(wanted.summary.has("/uncertainty/wall_motion/peak_strain"));
  EXPECT_NEAR(wanted.summary.number("/mass_imbalance"), 0, 2e-3);
  EXPECT_NEAR(wanted.summary.number("/checks/wall_leak"), 0, 2e-3);

  const Workspace work;
  work.attempt(text, {"grid.tolerance=0.5", "time.wall_limit=1 ms"}, {device});
  work.solve(text, {"time.steps=1603"}, parts(2, device).resumed());
  expect_identical(work.solve(text, {"grid.tolerance=0.5"}, Launch{device}.resumed()), wanted);
}

TEST(ElasticWall, LevelsPartsAndStopsChangeNoBit) {
  expect_walls_to_move_alike("cpu");
}

TEST_F(Gpu, AnElasticWallIsTheSameInPartsAndAfterStops) {
  expect_walls_to_move_alike("0");
}

TEST_F(Gpu, AnElasticWallMovesAsOnTheCpu) {
  const std::string text =
      beating_pipe + "wall.wave_speed = '6 m/s'\ngrid.spacing = '0.5 mm'\ntime.steps = 2000";
  EXPECT_LT(gap(solve_text(text), solve_text(text, {}, compute::Device::gpu())), 1e-3);
}

}  // namespace
}  // namespace bruit::test
