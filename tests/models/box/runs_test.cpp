// The walls, openings and obstacles of boxes, against exact solutions.
#include <fmt/format.h>

#include <cmath>

#include "support/couette.hpp"
#include "support/files.hpp"
#include "support/in_process.hpp"
#include "support/meshes.hpp"

namespace bruit {
namespace {

using test::solve_box;
using testing::HasSubstr;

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
    const verify::SolvedBox solved = solve_box(test::couette, overrides);
    const Series line = solved.along("across", 1, 0);
    ASSERT_EQ(line.times.size(), 21);
    for (const double y : line.times) {
      EXPECT_NEAR(line.at(y), 0.05 * y, 1e-4) << y;
    }
    const double drag = 3 * 0.05 * solved.model.setup().box.size.x;
    EXPECT_NEAR(solved.summary().forces[0].force.x, drag, 2e-3 * drag);
    EXPECT_NEAR(solved.summary().forces[1].force.x, -drag, 2e-3 * drag);
  }
}

// The grid is symmetric too, so nothing but the stirring starts the vortices.
TEST(Wakes, ACentredCylinderShedsAboveItsThresholdAndNotBelow) {
  const auto lift_swing = [](int reynolds) {
    const verify::SolvedBox solved =
        solve_box(R"(
        geometry = { box = [12, 6], unit = "m" }
        obstacles.c.circle = { centre = [3, 3], radius = "0.5 m" }
        inlets.l = { side = "x-", speed = "1 m/s", profile = "plug" }
        outlets.r.side = "x+"
        grid.spacing = "0.1 m")",
                  {"fluid.density=1 kg/m^3", fmt::format("fluid.viscosity={} Pa*s", 1.0 / reynolds)});
    const Statistics lift =
        std::ranges::find_if(solved.model.forces().bodies(), &box::Forces::Body::is_obstacle)
            ->loads[1]
            .over(solved.summary().window);
    return lift.max - lift.min;
  };
  // The lift's coefficient is twice the force, so half its swing is the swing of the force.
  EXPECT_NEAR(lift_swing(100), 0.38, 0.15);
  EXPECT_LT(lift_swing(35), 1e-3);
}

TEST(Walls, AFastLidOrInletStaysStable) {
  EXPECT_TRUE(test::solve_example<box::Model>("cavity", {"fluid.viscosity=1e-5 Pa*s", "time.steps=4000"})
                  .summary()
                  .believable());
  EXPECT_TRUE(test::solve_example<box::Model>(
                  "cylinder", {"inlets.left.speed=15 m/s", "grid.spacing=5 mm", "time.steps=4000"})
                  .summary()
                  .believable());
}

TEST(Forces, ObstaclesOfEveryShapeBearTheBodyForce) {
  const test::Scratch scratch;
  const std::string stl =
      scratch.write("block.stl", test::binary_stl(test::box_surface({3.2, 3.3, 3.4}, {8.1, 8.2, 8.3}).mesh));
  for (const std::string& shape :
       {std::string(R"(sphere = { centre = [6, 6, 6], radius = "3.3 m" })"),
        std::string(R"(cylinder = { from = [6, 6, 0], to = [6, 6, 12], radius = "2.7 m" })"),
        std::string("block = { from = [8.1, 3.3, 3.4], to = [3.2, 8.2, 8.3] }"), "surface = '" + stl + "'"}) {
    const verify::SolvedBox solved = solve_box(R"(
      geometry = { box = [12, 12, 12], periodic = ["x", "y", "z"], unit = "m" }
      fluid = { density = "2 kg/m^3", viscosity = "3 Pa*s" }
      force.acceleration = ["0.001 m/s^2", "0 m/s^2", "0 m/s^2"]
      grid.spacing = "1 m"
      [obstacles.body]
      )" + shape);
    const double weight = 2 * 0.001 * static_cast<double>(solved.summary().plan.fluid_nodes);
    EXPECT_EQ(solved.summary().status, Status::converged) << shape;
    EXPECT_NEAR(solved.summary().forces[0].force.x, weight, 3e-3 * weight) << shape;
  }
}

TEST(Forces, AnObstacleAcrossPeriodicSidesIsWhole) {
  const auto solve = [](int centre) {
    return solve_box(R"(
      geometry = { box = [20, 20], periodic = ["x", "y"], unit = "m" }
      fluid = { density = "2 kg/m^3", viscosity = "3 Pa*s" }
      force.acceleration = ["0.001 m/s^2", "0.0005 m/s^2"]
      reference.speed = "0.05 m/s"
      grid.spacing = "1 m"
      time.steps = 500)",
                     {fmt::format("obstacles.post.circle={{centre=[{0}.2, {0}.1], radius='4.3 m'}}", centre),
                      fmt::format("reference.point=[{0}, {0}]", centre)})
        .summary();
  };
  const box::Summary middle = solve(10);
  for (const int centre : {0, 19}) {
    const box::Summary across = solve(centre);
    EXPECT_EQ(across.plan.fluid_nodes, middle.plan.fluid_nodes);
    EXPECT_NEAR(across.forces[0].force.x / middle.forces[0].force.x, 1, 1e-6);
    EXPECT_NEAR(across.forces[0].coefficients.value().moment, middle.forces[0].coefficients.value().moment,
                1e-4);
  }
}

TEST(Walls, AClosedCavityWithACurvedWallKeepsItsMass) {
  const verify::SolvedBox solved = test::solve_example<box::Model>(
      "cavity", {"grid.spacing=25 mm", "time.steps=20000",
                 R"(obstacles.post.circle={centre=[0.4, 0.7], radius="0.13 m"})"});
  double excess = 0;
  for (const lbm::NodeFlow& flow :
       solved.model.on_grid().solver.flow(0, solved.model.on_grid().voxels().count())) {
    excess += flow.density;
  }
  EXPECT_NEAR(excess / static_cast<double>(solved.summary().plan.fluid_nodes), 0, 1e-4);
}

TEST(Openings, EveryRuleCarriesPoiseuilleFlow) {
  for (const std::vector<std::string>& overrides : std::vector<std::vector<std::string>>{
           {},
           {"walls.plates.rule=bounce-back", "inlets.left.rule=bounce-back"},
           {"outlets.right.rule=neumann"},
           {"inlets.left.flow=1 m^3/s", "outlets.right.pressure=1000 Pa"},
           {"solver.collision=regularised"}}) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(overrides, " ")));
    const verify::SolvedBox solved = test::solve_example<box::Model>("channel", overrides);
    EXPECT_NEAR(solved.along("across", 1, 0).at(0.5), 1.5, 0.0075);
    EXPECT_NEAR(solved.summary().drops[0].mean, 2.4, 0.048);
    EXPECT_NEAR(solved.summary().mass_imbalance.value(), 0, 0.003);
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
      const verify::SolvedBox solved = solve_box(
          plates, {fmt::format("walls.plates.rule={}", walls), "walls.plates.velocity=['0.2 m/s', '0 m/s']",
                   fmt::format("inlets.in.rule={}", inlet), "inlets.in.profile=plug", "inlets.in." + amount});
      EXPECT_NEAR(solved.along("across", 1, 0).at(0.5), 0.2, 2e-4);
      EXPECT_NEAR(solved.summary().openings[0].flow.mean, 0.2, 2e-4);
      EXPECT_NEAR(solved.summary().openings[1].flow.mean, 0.2, 2e-4);
    }
  }
}

// The drop is 12 viscosity speed length / height^2.
TEST(Openings, ABounceBackInletHasThePressureOfItsSide) {
  const verify::SolvedBox solved =
      solve_box(plates, {"inlets.in.rule=bounce-back", "geometry.box=[2, 1]", "grid.spacing=50 mm",
                         "lines.across={from=[1, 0], to=[1, 1]}"});
  EXPECT_NEAR(solved.summary().drops[0].mean, 0.24, 0.01 * 0.24);
}

TEST(Forces, ZouHeWallsBearThePressureDrop) {
  const verify::SolvedBox solved = solve_box(plates, {"walls.plates.rule=zou-he", "grid.spacing=62.5 mm"});
  EXPECT_NEAR(solved.summary().forces[0].force.x, 0.48, 0.01 * 0.48);
}

TEST(Openings, WhatLeaksThroughABlockIsPutBackAndReported) {
  const verify::SolvedBox solved =
      solve_box(plates, {"walls.plates.rule=zou-he", "grid.spacing=50 mm", "solver.collision=bgk",
                         "obstacles.step.block={from=[1, 0.3], to=[1.4, 0.7]}"});
  EXPECT_NEAR(solved.summary().openings[1].flow.mean, 0.2, 2e-4);
  EXPECT_GT(std::abs(solved.summary().wall_leak.value()), 0.002);
}

// In a square duct, the flow is 0.035144 side^4 times the pressure gradient over the viscosity.
TEST(Openings, ZouHeEdgesAndCornersGiveTheFlowOfASquareDuct) {
  for (const std::string lattice : {"D3Q15", "D3Q19", "D3Q27"}) {
    const verify::SolvedBox solved = solve_box(R"(
      geometry = { box = [1, 1, 1], unit = "m" }
      fluid = { density = "1 kg/m^3", viscosity = "1 Pa*s" }
      inlets.in = { side = "z-", pressure = "1 Pa" }
      outlets.out.side = "z+"
      walls.all = { side = ["x-", "x+", "y-", "y+"], rule = "zou-he" }
      grid.spacing = "50 mm")",
                                               {"solver.lattice=" + lattice});
    EXPECT_NEAR(solved.summary().openings[1].flow.mean, 0.035144, 0.02 * 0.035144) << lattice;
  }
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
    EXPECT_THAT(test::refusal([&] { solve_box(test::couette, {mistake.first}); }), HasSubstr(mistake.second))
        << mistake.first;
  }
}

TEST(BoxInput, TheSpacingDividesEveryPeriodicLength) {
  const std::string text = R"(
    geometry = { box = [1, 0.73], periodic = ["x", "y"], unit = "m" }
    fluid = { density = "1 kg/m^3", viscosity = "1 Pa*s" }
    force.acceleration = ["1 m/s^2", "0 m/s^2"]
    time.steps = 4)";
  EXPECT_NEAR(solve_box(text).model.plan().scales.spacing, 0.01, 1e-12);
  EXPECT_THAT(test::refusal([&] { solve_box(text, {"grid.spacing=0.02 m"}); }), HasSubstr(R"(use "0.01 m")"));
  EXPECT_THAT(test::refusal([&] { solve_box(text, {"geometry.box=[1, 0.7317]"}); }),
              HasSubstr("round those"));
}

TEST(BoxInput, AnInletWithNoWayOutIsRefused) {
  for (const std::string rule : {"bounce-back", "zou-he"}) {
    for (const std::string shape :
         {"block={from=[1, 0], to=[1.5, 1]}", "block={from=[1.02, -1], to=[1.04, 2]}",
          "circle={centre=[2, 0.5], radius='0.6 m'}"}) {
      EXPECT_THAT(test::refusal([&] {
                    solve_box(plates, {"walls.plates.rule=" + rule, "obstacles.plug." + shape});
                  }),
                  HasSubstr("inlets.in: it is sealed off"))
          << rule << shape;
    }
  }
  EXPECT_THAT(test::refusal([&] {
                solve_box(plates, {"obstacles.roof.block={from=[-1, 0.4], to=[1, 0.6]}",
                                   "obstacles.end.block={from=[0.8, -1], to=[1, 0.6]}"});
              }),
              HasSubstr("part of it is sealed off"));
}

}  // namespace
}  // namespace bruit
