// Boxes, probes, lines and means, and every example at a small size.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "case/case_text.hpp"
#include "study/examples.hpp"
#include "support/in_process.hpp"
#include "support/meshes.hpp"
#include "support/program.hpp"

namespace bruit {
namespace {

using study::Solved;
using test::solve_text;
using testing::AllOf;
using testing::HasSubstr;

Solved example(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return study::Validator(compute::Device::cpu(), true).solve(name, overrides);
}

const std::string couette = R"(
  geometry = { box = [4, 10], periodic = "x", unit = "m" }
  fluid = { density = "2 kg/m^3", viscosity = "3 Pa*s" }
  walls.top = { side = "y+", velocity = ["0.5 m/s", "0 m/s"] }
  walls.bottom.side = "y-"
  grid.spacing = "1 m"
  time.duration = "200 s"
  lines.across = { from = [1, 0], to = [1, 10], points = 21 })";

// The exact profile is a straight line, wherever the walls fall between the nodes.
TEST(Walls, CouetteFlowIsExactAndDragsOnBothWalls) {
  const std::vector<std::vector<std::string>> variants = {
      {},
      {"grid.spacing=0.8 m"},
      {"walls.top.rule=zou-he"},
      {"walls.bottom.rule=zou-he", "geometry.box=[4.8, 10]", "grid.spacing=1.2 m"},
      {"walls.top.rule=zou-he", "walls.bottom.rule=zou-he"}};
  for (const std::vector<std::string>& overrides : variants) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(overrides, " ")));
    const Solved solved = solve_text(couette, overrides);
    const blood::Series line = solved.series("lines/across.csv", "y_m", "u_m_s");
    for (const double y : line.times) {
      EXPECT_NEAR(line.at(y), 0.05 * y, 1e-4) << y;
    }
    const double drag = 3 * 0.05 * solved.simulation->plan().resolved.box->size.x;
    EXPECT_NEAR(solved.summary.forces[0].force.x, drag, 2e-3 * drag);
    EXPECT_NEAR(solved.summary.forces[1].force.x, -drag, 2e-3 * drag);
  }
}

TEST(Forces, ObstaclesOfEveryShapeBearTheBodyForce) {
  const test::Scratch scratch;
  const std::string stl =
      scratch.write("block.stl", test::binary_stl(test::box_surface({3.2, 3.3, 3.4}, {8.1, 8.2, 8.3}).mesh));
  for (const std::string& shape :
       {std::string(R"(sphere = { centre = [6, 6, 6], radius = "3.3 m" })"),
        std::string(R"(cylinder = { from = [6, 6, 0], to = [6, 6, 12], radius = "2.7 m" })"),
        std::string("block = { from = [8.1, 3.3, 3.4], to = [3.2, 8.2, 8.3] }"), "surface = '" + stl + "'"}) {
    const Solved solved = solve_text(R"(
      geometry = { box = [12, 12, 12], periodic = ["x", "y", "z"], unit = "m" }
      fluid = { density = "2 kg/m^3", viscosity = "3 Pa*s" }
      force.acceleration = ["0.001 m/s^2", "0 m/s^2", "0 m/s^2"]
      grid.spacing = "1 m"
      [obstacles.body]
      )" + shape);
    const double weight = 2 * 0.001 * static_cast<double>(solved.summary.fluid_nodes);
    EXPECT_EQ(solved.summary.status, study::Status::converged) << shape;
    EXPECT_NEAR(solved.summary.forces[0].force.x, weight, 3e-3 * weight) << shape;
  }
}

TEST(Forces, AnObstacleAcrossPeriodicSidesIsWhole) {
  const auto solve = [](int centre) {
    return solve_text(R"(
      geometry = { box = [20, 20], periodic = ["x", "y"], unit = "m" }
      fluid = { density = "2 kg/m^3", viscosity = "3 Pa*s" }
      force.acceleration = ["0.001 m/s^2", "0.0005 m/s^2"]
      reference.speed = "0.05 m/s"
      grid.spacing = "1 m"
      time.steps = 500)",
                      {fmt::format("obstacles.post.circle={{centre=[{0}.2, {0}.1], radius='4.3 m'}}", centre),
                       fmt::format("reference.point=[{0}, {0}]", centre)})
        .summary;
  };
  const study::Summary middle = solve(10);
  for (const int centre : {0, 19}) {
    const study::Summary across = solve(centre);
    EXPECT_EQ(across.fluid_nodes, middle.fluid_nodes);
    EXPECT_NEAR(across.forces[0].force.x / middle.forces[0].force.x, 1, 1e-6);
    EXPECT_NEAR(across.forces[0].coefficients.value().moment, middle.forces[0].coefficients.value().moment,
                1e-4);
  }
}

TEST(Walls, AClosedCavityWithACurvedWallKeepsItsMass) {
  const Solved solved = example("cavity", {"grid.spacing=25 mm", "time.steps=20000",
                                           R"(obstacles.post.circle={centre=[0.4, 0.7], radius="0.13 m"})"});
  double excess = 0;
  for (const lbm::NodeFlow& flow : solved.simulation->solver().flow(0, solved.simulation->voxels().count())) {
    excess += flow.density;
  }
  EXPECT_NEAR(excess / static_cast<double>(solved.summary.fluid_nodes), 0, 1e-4);
}

TEST(Openings, EveryRuleCarriesPoiseuilleFlow) {
  for (const std::vector<std::string>& overrides : std::vector<std::vector<std::string>>{
           {},
           {"walls.plates.rule=bounce-back", "inlets.left.rule=bounce-back"},
           {"outlets.right.rule=neumann"},
           {"inlets.left.flow=1 m^3/s", "outlets.right.pressure=1000 Pa"},
           {"solver.collision=regularised"}}) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(overrides, " ")));
    const Solved solved = example("channel", overrides);
    EXPECT_NEAR(solved.series("lines/across.csv", "y_m", "u_m_s").at(0.5), 1.5, 0.0075);
    EXPECT_NEAR(solved.summary.drops[0].mean, 2.4, 0.048);
    EXPECT_NEAR(solved.summary.mass_imbalance.value(), 0, 0.003);
  }
}

const std::string plates = R"(
  geometry = { box = [4, 1], unit = "m" }
  fluid = { density = "1 kg/m^3", viscosity = "0.05 Pa*s" }
  inlets.in = { side = "x-", speed = "0.2 m/s" }
  outlets.out.side = "x+"
  walls.plates.side = ["y-", "y+"]
  grid.spacing = "0.1 m"
  lines.across = { from = [3, 0], to = [3, 1], points = 21 })";

// Between walls that move with it, a plug stays a plug.
TEST(Openings, AnInletBetweenMovingWallsDeliversItsFlow) {
  for (const auto& [walls, inlet] : {std::pair("zou-he", "zou-he"),
                                     {"zou-he", "bounce-back"},
                                     {"bounce-back", "zou-he"},
                                     {"bounce-back", "bounce-back"}}) {
    for (const std::string amount : {"speed=0.2 m/s", "flow=0.2 m^3/s"}) {
      SCOPED_TRACE(fmt::format("{} walls, {} inlet, {}", walls, inlet, amount));
      const Solved solved = solve_text(
          plates, {fmt::format("walls.plates.rule={}", walls), "walls.plates.velocity=['0.2 m/s', '0 m/s']",
                   fmt::format("inlets.in.rule={}", inlet), "inlets.in.profile=plug", "inlets.in." + amount});
      EXPECT_NEAR(solved.series("lines/across.csv", "y_m", "u_m_s").at(0.5), 0.2, 2e-4);
      EXPECT_NEAR(solved.summary.openings[0].flow.mean, 0.2, 2e-4);
      EXPECT_NEAR(solved.summary.openings[1].flow.mean, 0.2, 2e-4);
    }
  }
}

// The drop is 12 viscosity speed length / height^2.
TEST(Openings, ABounceBackInletHasThePressureOfItsSide) {
  const Solved solved = solve_text(plates, {"inlets.in.rule=bounce-back", "geometry.box=[2, 1]",
                                            "grid.spacing=50 mm", "lines.across={from=[1, 0], to=[1, 1]}"});
  EXPECT_NEAR(solved.summary.drops[0].mean, 0.24, 0.01 * 0.24);
}

TEST(Forces, ZouHeWallsBearThePressureDrop) {
  const Solved solved = solve_text(plates, {"walls.plates.rule=zou-he", "grid.spacing=62.5 mm"});
  EXPECT_NEAR(solved.summary.forces[0].force.x, 0.48, 0.01 * 0.48);
}

TEST(Openings, WhatLeaksThroughABlockIsPutBackAndReported) {
  const Solved solved = solve_text(plates, {"walls.plates.rule=zou-he", "grid.spacing=50 mm",
                                            "obstacles.step.block={from=[1, 0.3], to=[1.4, 0.7]}"});
  EXPECT_NEAR(solved.summary.openings[1].flow.mean, 0.2, 2e-4);
  EXPECT_GT(std::abs(solved.summary.wall_leak.value()), 0.002);
}

// In a square duct, the flow is 0.035144 side^4 times the pressure gradient over the viscosity.
TEST(Openings, ZouHeEdgesAndCornersGiveTheFlowOfASquareDuct) {
  for (const std::string lattice : {"D3Q15", "D3Q19", "D3Q27"}) {
    const Solved solved = solve_text(R"(
      geometry = { box = [1, 1, 1], unit = "m" }
      fluid = { density = "1 kg/m^3", viscosity = "1 Pa*s" }
      inlets.in = { side = "z-", pressure = "1 Pa" }
      outlets.out.side = "z+"
      walls.all = { side = ["x-", "x+", "y-", "y+"], rule = "zou-he" }
      grid.spacing = "50 mm")",
                                     {"solver.lattice=" + lattice});
    EXPECT_NEAR(solved.summary.openings[1].flow.mean, 0.035144, 0.02 * 0.035144) << lattice;
  }
}

// Far from its walls, the fluid moves at a sin(w t) / w.
TEST(Recording, ProbesAndMeansFollowAnOscillatingFlow) {
  const Solved solved = example(
      "channel_forced",
      {"force.period=0.1 s", "time.cycles=6", "output.average_from=0.425 s", "probes.middle.at=[0.5, 0.5]"});
  const double amplitude = 0.8 * 0.1 / (2 * std::numbers::pi);
  const blood::Series probe = solved.series("probes.csv", "time_s", "middle_u_m_s");
  EXPECT_NEAR(probe.at(0.525), amplitude, 0.02 * amplitude);
  EXPECT_NEAR(probe.at(0.575), -amplitude, 0.02 * amplitude);
  EXPECT_NEAR(solved.series("lines/across.mean.csv", "y_m", "u_m_s").at(0.5), probe.over({0.425, 0.525}).mean,
              1e-3 * amplitude);
}

TEST(Recording, MeansCoverWholeCycles) {
  const auto mean = [](const std::string& length) {
    const Solved solved =
        example("channel_forced", {"force.period=0.1 s", "grid.spacing=0.1 m", "output.average_from=0.425 s",
                                   "probes.middle.at=[0.5, 0.5]", length});
    // The start leaves a slow drift, which is all that a whole cycle holds.
    return solved.series("lines/across.mean.csv", "y_m", "u_m_s").at(0.5) -
           solved.series("probes.csv", "time_s", "middle_u_m_s").over({0.425, 0.525}).mean;
  };
  const double amplitude = 0.8 * 0.1 / (2 * std::numbers::pi);
  for (const std::string length : {"time.cycles=6", "time.duration=0.665 s", "output.checkpoints=none"}) {
    EXPECT_NEAR(mean(length), 0, 0.002 * amplitude) << length;
  }
  EXPECT_THAT(test::refusal([&] { mean("time.cycles=5"); }), HasSubstr("whole cycles"));
}

// The plate leaves the fluid under it at rest, with a straight profile above.
TEST(Recording, LinesAndProbesDoNotReadThroughAPlate) {
  for (const auto& [low, high] : {std::pair(4.8, 5.2), {4.6, 4.9}, {4.8, 5.8}, {4.4, 5.6}}) {
    const std::string plate = fmt::format("obstacles.plate.block={{from=[-1, {}], to=[5, {}]}}", low, high);
    SCOPED_TRACE(plate);
    const blood::Series line =
        solve_text(couette, {plate, "lines.across.points=101"}).series("lines/across.csv", "y_m", "u_m_s");
    for (std::size_t k = 0; k < line.times.size(); ++k) {
      const double y = line.times[k];
      if (y > low + 0.01 && y < high - 0.01) {
        EXPECT_TRUE(std::isnan(line.values[k])) << y;
      } else {
        EXPECT_NEAR(line.values[k], 0.5 * std::max(0.0, (y - high) / (10 - high)), 1e-4) << y;
      }
    }
    const std::string probe = fmt::format("probes.p.at=[1, {}]", (low + high) / 2);
    EXPECT_THAT(test::refusal([&] { solve_text(couette, {plate, probe}); }), HasSubstr("not in the fluid"));
  }
}

TEST(Recording, PointsOnACurvedWallAreInTheFluidAndThoseBehindItAreNot) {
  const Solved solved = solve_text(R"(
    geometry.box = [12, 12, 12]
    geometry.unit = "m"
    fluid = { density = "2 kg/m^3", viscosity = "3 Pa*s" }
    force.acceleration = ["0.001 m/s^2", "0 m/s^2", "0 m/s^2"]
    obstacles.ball.sphere = { centre = [6, 6.2, 6.1], radius = "3.3 m" }
    geometry.tubes.pipe = { points = [[0, 6, 6], [12, 6, 6]], radius = "5.7 m" }
    grid.spacing = "1 m"
    time.steps = 4)");
  const auto is_fluid = [&](const Vec3& point) {
    return lbm::interpolation_at(solved.simulation->voxels(), point,
                                 [](const geometry::Cut&) { return Vec3{}; })
        .has_value();
  };
  for (int k = 0; k < 2000; ++k) {
    const Vec3 radial = {0, std::cos(k), std::sin(k)};
    const Vec3 normal = unit(radial + Vec3{std::tan(0.37 * k), 0, 0});
    EXPECT_TRUE(is_fluid(Vec3{6, 6.2, 6.1} + normal * 3.3)) << k;
    EXPECT_FALSE(is_fluid(Vec3{6, 6.2, 6.1} + normal * 2.7)) << k;
    EXPECT_TRUE(is_fluid(Vec3{0.006 * k, 6, 6} + radial * 5.7)) << k;
  }
}

TEST(Recording, WritesLinesForcesAndFlatFieldsAndReplacesOnlyThose) {
  const test::Workspace work;
  const test::Result first =
      work.solve(couette, {"probes.p.at=[1, 5]", "lines.beyond={from=[1, 5], to=[1, 20], points=2}"});
  EXPECT_THAT(test::contents(first.folder / "lines/beyond.csv"),
              AllOf(testing::StartsWith("x_m,y_m,z_m,u_m_s,v_m_s,w_m_s,pressure_pa\n"),
                    testing::EndsWith("\n1,20,0,nan,nan,nan,nan\n")));
  EXPECT_NEAR(first.summary.number("/forces/bottom/cd"), 0.6 / 0.25, 0.01);
  EXPECT_EQ(first.frames().back().points.size(), 40);
  EXPECT_EQ(first.frames().back().cells, 27);
  work.write("case.out/lines/mine.csv", "a,b\n");
  work.solve(couette);
  EXPECT_FALSE(std::filesystem::exists(first.folder / "lines/beyond.csv"));
  EXPECT_FALSE(std::filesystem::exists(first.folder / "probes.csv"));
  EXPECT_TRUE(std::filesystem::exists(first.folder / "lines/mine.csv"));
}

TEST(BoxInput, MistakesAreRefusedWithTheirRemedy) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"walls.top.side=x+", "periodic"},
      {"walls.top.side=y-", "already belongs"},
      {"walls.top.velocity=['0 m/s', '1 m/s']", "only slide"},
      {"walls.top.velocity=['0 m/s', '0 m/s']", "nothing drives"},
      {"grid.spacing=0.7 m", "must divide"},
      {"solver.lattice=D3Q19", "D2Q9"},
      {"solver.collision=cumulant", "D3Q27"},
      {"probes.p.at=[1, 30]", "not in the fluid"},
      {"obstacles.far.circle={centre=[1, 30], radius='1 m'}", "never meets"},
      {"output.average_from=300 s", "ends before"},
      {"lines.'../up'={from=[1, 0], to=[1, 1]}", "no slash"}};
  for (const std::pair<std::string, std::string>& mistake : mistakes) {
    EXPECT_THAT(test::refusal([&] { solve_text(couette, {mistake.first}); }), HasSubstr(mistake.second))
        << mistake.first;
  }
}

TEST(BoxInput, TheSpacingDividesEveryPeriodicLength) {
  const std::string text = R"(
    geometry = { box = [1, 0.73], periodic = ["x", "y"], unit = "m" }
    fluid = { density = "1 kg/m^3", viscosity = "1 Pa*s" }
    force.acceleration = ["1 m/s^2", "0 m/s^2"]
    time.steps = 4)";
  EXPECT_NEAR(solve_text(text).simulation->plan().scales().spacing, 0.01, 1e-12);
  EXPECT_THAT(test::refusal([&] { solve_text(text, {"grid.spacing=0.02 m"}); }),
              HasSubstr(R"(use "0.01 m")"));
  EXPECT_THAT(test::refusal([&] { solve_text(text, {"geometry.box=[1, 0.7317]"}); }),
              HasSubstr("round those"));
}

TEST(BoxInput, AnInletWithNoWayOutIsRefused) {
  for (const std::string rule : {"bounce-back", "zou-he"}) {
    for (const std::string shape :
         {"block={from=[1, 0], to=[1.5, 1]}", "block={from=[1.02, -1], to=[1.04, 2]}",
          "circle={centre=[2, 0.5], radius='0.6 m'}"}) {
      EXPECT_THAT(test::refusal([&] {
                    solve_text(plates, {"walls.plates.rule=" + rule, "obstacles.plug." + shape});
                  }),
                  HasSubstr("inlets.in: it is sealed off"))
          << rule << shape;
    }
  }
  EXPECT_THAT(test::refusal([&] {
                solve_text(plates, {"obstacles.roof.block={from=[-1, 0.4], to=[1, 0.6]}",
                                    "obstacles.end.block={from=[0.8, -1], to=[1, 0.6]}"});
              }),
              HasSubstr("part of it is sealed off"));
}

TEST(Examples, AllReadBackFromTheirResolvedText) {
  for (const std::string& name : study::example_names()) {
    const auto text_of = [](const auto& setup) { return case_text(setup); };
    const std::string text = std::visit(text_of, study::any_example(name));
    EXPECT_EQ(std::visit(text_of, parse_any_case(text, "again.toml", {})), text) << name;
  }
}

TEST(Examples, CavityHasGhiasReturnFlow) {
  EXPECT_NEAR(
      example("cavity", {"grid.spacing=25 mm"}).series("lines/vertical.csv", "y_m", "u_m_s").at(0.4531),
      -0.2109, 0.015);
  EXPECT_NEAR(example("cavity", {"grid.spacing=25 mm", "walls.lid.rule=zou-he",
                                 "walls.rest={side=['x-', 'x+', 'y-'], rule='zou-he'}"})
                  .series("lines/vertical.csv", "y_m", "u_m_s")
                  .at(0.4531),
              -0.2109, 0.015);
}

// At Re 100 the end walls of a cube barely weaken the square cavity's return flow.
TEST(Examples, CubicCavityHasItsReturnFlow) {
  const Solved solved = example("cavity_3d", {"grid.spacing=40 mm", "fluid.viscosity=0.01 Pa*s"});
  EXPECT_NEAR(solved.series("lines/along_x.csv", "x_m", "v_m_s").over({0, 1}).min, -0.2109, 0.015);
}

TEST(Examples, CylinderHasItsDrag) {
  EXPECT_NEAR(example("cylinder", {"grid.spacing=10 mm"}).summary.forces[0].coefficients.value().drag, 5.58,
              0.2);
}

TEST(Examples, ElbowThrowsItsCoreOutwards) {
  const Solved solved = example("elbow", {"grid.spacing=0.8 mm"});
  EXPECT_GT(solved.series("lines/through_vortices.csv", "z_m", "u_m_s").at(0), 0.005);
  EXPECT_NEAR(solved.summary.mass_imbalance.value(), 0, 0.005);
}

// Slow enough to be parabolic before the cone and in the throat.
TEST(Examples, NozzleSpeedsUpNineTimes) {
  const Solved solved = example(
      "fda_nozzle",
      {"grid.spacing=0.6 mm", "inlets.nozzle_start.flow=0.05 mL/s", "solver.precision=f32",
       "geometry.tubes.nozzle.points=[[0,0,-75], [0,0,-62.685], [0,0,-40], [0,0,0], [0,0,0.001], [0,0,10]]"});
  const blood::Series axis = solved.series("lines/axis.csv", "z_m", "w_m_s");
  EXPECT_NEAR(axis.at(-0.02) / axis.at(-0.07), 9, 0.5);
}

TEST(Examples, SteadyCoarctationSendsItsInflowThroughNeumannOutlets) {
  const Solved solved =
      example("coarctation_steady", {"grid.spacing=0.8 mm", "inlets.ascending.flow=0.2 mL/s"});
  EXPECT_EQ(solved.summary.status, study::Status::converged);
  EXPECT_NEAR(solved.summary.openings[0].flow.mean, 0.2e-6, 0.004e-6);
  EXPECT_NEAR(solved.summary.mass_imbalance.value(), 0, 0.05);
}

TEST(Examples, CoarctationHasAChildsPressures) {
  const Solved solved =
      example("coarctation", {"grid.spacing=1.2 mm", "time.cycles=2", "solver.precision=f32"});
  EXPECT_NEAR(solved.summary.openings[0].pressure.mean / 133.322, 88, 4);
  EXPECT_NEAR(solved.summary.mass_imbalance.value(), 0, 0.02);
  EXPECT_THAT(solved.summary.warnings, testing::Contains(HasSubstr("the grid is coarse")));
}

// These also run the examples channel, channel_forced and pipe.
TEST(Validate, PassesItsQuickestCasesAndRefusesAnUnknownOne) {
  const test::Workspace work;
  const test::Outcome outcome = work.bruit(
      {"validate", "taylor-green", "channel", "womersley", "carreau", "--json", "--device", "cpu"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_NEAR(test::JsonFile(outcome.out).number("/checks/12/value"), 2, 0.2);
  EXPECT_EQ(work.bruit({"validate", "nothing"}).status, 2);
  EXPECT_NEAR(example("pipe").summary.drops[0].mean, 0.483, 0.03 * 0.483);
}

TEST(Bench, ReportsEachMethodOnEachCase) {
  const test::Outcome outcome =
      test::Workspace().bruit({"bench", "vessel", "box", "--nodes", "2e4", "--json", "--device", "cpu"});
  const test::JsonFile json(outcome.out);
  EXPECT_EQ(json.text("/results/7/name"), "box");
  EXPECT_EQ(json.number("/results/7/nodes"), 27 * 27 * 27);
  EXPECT_GT(json.number("/results/0/bytes_per_node"), 19 * 8);
}

}  // namespace
}  // namespace bruit
