// Whole runs of vessels, against exact solutions and against each other.
#include "support/vessel_runs.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

namespace bruit::test {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;

std::string through(const Vec3& from, const Vec3& to, double millilitres) {
  return opening("inlets.in", from, fmt::format("flow = '{} mL/s'", millilitres)) +
         opening("outlets.out", to, "pressure = '0 Pa'");
}

TEST(Poiseuille, AnOpenPipeHasOneResistanceAtEveryTilt) {
  const double flow = 20 * viscosity / density / 0.01 * pi * 25e-6;
  const double exact = 8 * viscosity * 0.05 * flow / (pi * std::pow(0.005, 4));
  std::vector<Vec3> axes;
  for (const double degrees : {0, 17, 30, 45}) {
    axes.push_back({std::sin(degrees * pi / 180), 0, std::cos(degrees * pi / 180)});
  }
  axes.push_back(unit(Vec3{1, 2, 3}));
  std::vector<double> drops;
  for (const Vec3& axis : axes) {
    const Workspace work;
    work.write("vessel.stl", binary_stl(pipe_surface({}, axis * 50, 5, 256, 10, false).mesh));
    const Result result = work.solve(stl_case() + through({}, axis * 50, flow * 1e6), {"output.fields=none"});
    drops.push_back(result.drop("out"));
    fmt::print("along ({:.3f}, {:.3f}, {:.3f}): {:+.2f}%\n", axis.x, axis.y, axis.z,
               100 * (drops.back() / exact - 1));
    EXPECT_EQ(result.summary.text("/status"), "converged");
    EXPECT_NEAR(drops.back() / exact, 1, 0.03);
    EXPECT_NEAR(result.summary.number("/mass_imbalance"), 0, 0.01);
  }
  EXPECT_LT(std::ranges::max(drops) / std::ranges::min(drops), 1.02);
}

TEST(Poiseuille, AnEllipticalPipeHasItsExactDrop) {
  geometry::Surface pipe = pipe_surface({}, {0, 0, 25}, 3, 128, 5, false);
  const double tilt = 0.4;
  for (Vec3& point : pipe.mesh.points) {
    point = {2 * point.x, point.y * std::cos(tilt) + point.z * std::sin(tilt),
             point.z * std::cos(tilt) - point.y * std::sin(tilt)};
  }
  const Workspace work;
  work.write("vessel.stl", binary_stl(pipe.mesh));
  const Result result =
      work.solve(stl_case() + through({}, Vec3{0, std::sin(tilt), std::cos(tilt)} * 25, 0.3));
  const double exact = 4 * viscosity * 0.025 * 0.3e-6 * (36e-6 + 9e-6) / (pi * std::pow(18e-6, 3));
  EXPECT_NEAR(result.drop("out") / exact, 1, 0.03);
}

TEST(Poiseuille, AShortTimeStepLeavesATiltedPipesDropAlone) {
  const auto drop = [](const std::string& step) {
    return Workspace()
        .solve(steady_pipe(), {"geometry.tubes.pipe.points=[[0, 0, 0], [4, 8, 13]]", "grid.spacing=0.33 mm",
                               "solver.collision=bgk", "time.step=" + step})
        .drop("pipe_end");
  };
  EXPECT_NEAR(drop("100 us") / drop("800 us"), 1, 0.02);
}

std::string fast_tilted_pipe(double millilitres) {
  return fmt::format(R"(
      geometry = {{ unit = "mm", tubes.pipe = {{ points = [[0, 0, 0], [8, 16, 24]], radius = "3 mm" }} }}
      inlets.pipe_start.flow = "{} mL/s"
      outlets.pipe_end.pressure = "0 Pa"
      solver.precision = "f32"
      output.fields = "none")",
                     millilitres);
}

TEST(Poiseuille, ATiltedInletAddsNothingToAFastFlowsDrop) {
  const double exact = 8 * viscosity * std::sqrt(896e-6) * 7e-6 / (pi * std::pow(0.003, 4));
  EXPECT_NEAR(Workspace().solve(fast_tilted_pipe(7), {"grid.spacing=0.27 mm"}).drop("pipe_end") / exact, 1,
              0.05);
}

// At a Reynolds number of 900.
TEST(Poiseuille, ALaminarFlowIsWarnedOfSmagorinskysModel) {
  EXPECT_THAT(
      Workspace().solve(fast_tilted_pipe(16), {"grid.spacing=0.5 mm", "solver.turbulence=smagorinsky"}).err,
      HasSubstr("the eddy model adds"));
}

TEST(Poiseuille, OutputUnitsAreThoseOfTheFormula) {
  const Workspace work;
  const Result result =
      work.solve(steady_pipe(), {"grid.spacing=0.25 mm", "inlets.pipe_start.flow=12 mL/min"});
  const double exact = 8 * viscosity * 0.008 * 0.2e-6 / (pi * std::pow(0.002, 4));
  EXPECT_NEAR(result.drop("pipe_end") / exact, 1, 0.03);
  EXPECT_NEAR(result.flow("pipe_end") / 0.2e-6, 1, 0.01);
  EXPECT_NEAR(column(result, "pipe_start_pressure_pa").values.back() / exact, 1, 0.03);
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("mmHg"), HasSubstr(fmt::format("{:.4g}", result.drop("pipe_end") / mmhg))));
}

TEST(Poiseuille, HoldsForEveryLatticeCollisionAndPrecision) {
  const double exact = 8 * viscosity * 0.008 * 0.2e-6 / (pi * std::pow(0.002, 4));
  for (const std::string lattice : {"D3Q15", "D3Q19"}) {
    for (const std::string collision : {"bgk", "regularised"}) {
      SCOPED_TRACE(fmt::format("{} {}", lattice, collision));
      const auto drop = [&](const std::string& precision) {
        const Result result = Workspace().solve(
            steady_pipe(), {"grid.spacing=0.25 mm", "solver.lattice=" + lattice,
                            "solver.collision=" + collision, "solver.precision=" + precision});
        EXPECT_EQ(result.summary.text("/solver/lattice"), lattice);
        EXPECT_EQ(result.summary.text("/solver/collision"), collision);
        EXPECT_EQ(result.summary.text("/solver/precision"), precision);
        return result.drop("pipe_end");
      };
      const double in_double = drop("f64");
      EXPECT_NEAR(in_double / exact, 1, 0.03);
      EXPECT_NEAR(drop("f32") / in_double, 1, 1e-4);
    }
  }
}

TEST(ThinParts, TwoLumensSplitByAFlapExchangeNoFlow) {
  const Workspace work;
  // The flap is 0.4 cells thick, and holds no node.
  work.write("vessel.stl",
             binary_stl(joined(duct({-4, -2, 0}, {-0.1, 2, 12}), duct({0.1, -2, 0}, {4, 2, 12})).mesh));
  const std::string text = stl_case() + opening("inlets.true_in", {-2, 0, 0}, "flow = '0.3 mL/s'") +
                           opening("inlets.false_in", {2, 0, 0}, "flow = '0 mL/s'") +
                           opening("outlets.true_out", {-2, 0, 12}, "pressure = '0 Pa'") +
                           opening("outlets.false_out", {2, 0, 12}, "pressure = '0 Pa'");
  const Result still = work.solve(text);
  EXPECT_EQ(still.summary.number("/grid/fluid_nodes"), 16 * 8 * 24);
  EXPECT_NEAR(still.flow("true_out") / 0.3e-6, 1, 0.01);
  EXPECT_NEAR(still.flow("false_out") / 0.3e-6, 0, 1e-3);
  const Frame frame = still.frames().back();
  for (std::size_t k = 0; k < frame.points.size(); ++k) {
    ASSERT_TRUE(frame.points[k].x < 0 || norm(frame.velocities[k]) < 2e-5);
  }

  // Nothing joins the lumens, so any difference in pressure may stand between them.
  const Result both =
      work.solve(text, {"inlets.false_in.flow=0.1 mL/s", "outlets.false_out.pressure=100 Pa"});
  EXPECT_NEAR(both.flow("true_out") / 0.3e-6, 1, 0.01);
  EXPECT_NEAR(both.flow("false_out") / 0.1e-6, 1, 0.01);
  EXPECT_NEAR(both.pressure("false_out"), 100, 0.01);
  const Result alone =
      work.solve(text, {fmt::format("time.step={} s", both.summary.number("/grid/time_step_s"))});
  EXPECT_NEAR(both.drop("true_out") / alone.drop("true_out"), 1, 0.01);
}

TEST(ThinParts, ABranchTwoCellsWideIsNamedAndFailsTheRun) {
  const Result result = Workspace().attempt(steady_pipe() + R"(
geometry.tubes.twig = { points = [[0, 0, 4], [6, 1, 5]], radius = "0.4 mm" }
outlets.twig.pressure = "0 Pa")",
                                            {"grid.spacing=0.4 mm"});
  EXPECT_THAT(result.summary.text("/warnings/0"), AllOf(HasSubstr("coarse"), HasSubstr("\"twig\"")));
  EXPECT_NEAR(result.summary.number("/checks/cells_across_narrowest"), 2, 0.3);
  EXPECT_EQ(result.status, 3);
}

TEST(Scale, MetresCentimetresAndMillimetresGiveOneAnswer) {
  std::vector<double> drops;
  for (const auto& [name, scale] : {std::pair("mm", 1.0), {"cm", 0.1}, {"m", 1e-3}}) {
    const Workspace work;
    const Vec3 end = Vec3{3, 6, 9} * scale;
    work.write("vessel.stl", binary_stl(pipe_surface({}, end, 2 * scale, 48, 4, false).mesh));
    drops.push_back(work.solve(stl_case(name) + through({}, end, 0.2)).drop("out"));
    EXPECT_NEAR(drops.back() / drops[0], 1, 1e-4) << name;
  }
}

TEST(Scale, AnAortaOf24MetresIsQueriedWithTheLikelyUnit) {
  const Workspace work;
  work.write("vessel.stl", binary_stl(pipe_surface({}, {0, 0, 24}, 1.2, 32, 8, false).mesh));
  const Result result = work.attempt(stl_case("m") + through({}, {0, 0, 24}, 80));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("case.toml:2"), HasSubstr("24 m"), HasSubstr("\"cm\"")));
}

// A thick fluid keeps the jet from turning chaotic, which would hide the step's effect in a cycle's scatter.
TEST(Compressibility, HalvingTheTimeStepBarelyMovesTheDrop) {
  const std::string text = R"(grid.spacing = "0.55 mm"
geometry.unit = "mm"
geometry.tubes.pipe.points = [[0, 0, 0], [0, 0, 3], [0, 0, 12], [0, 0, 21], [0, 0, 36]]
geometry.tubes.pipe.radius = ["5 mm", "5 mm", "3 mm", "5 mm", "5 mm"]
outlets.pipe_end.rcr = { proximal = "1.5e8 Pa*s/m^3", compliance = "3e-9 m^3/Pa", distal = "7.3e8 Pa*s/m^3" }
fluid.viscosity = "16 cP"
time.cycles = 2
inlets.pipe_start.flow = )" +
                           sine_flow(15, 16, 0.15);
  const Result chosen = Workspace().solve(text);
  EXPECT_NEAR(chosen.summary.number("/openings/pipe_start/pressure_pa/max") / mmhg, 120, 5);
  EXPECT_NEAR(chosen.summary.number("/openings/pipe_start/pressure_pa/min") / mmhg, 80, 5);
  const Result halved = Workspace().solve(
      text, {fmt::format("time.step={} s", chosen.summary.number("/grid/time_step_s") / 2)});
  for (const char* pointer : {"/pressure_drops/pipe_end/mean_pa", "/pressure_drops/pipe_end/peak_pa"}) {
    EXPECT_NEAR(chosen.summary.number(pointer) / halved.summary.number(pointer), 1, 0.02) << pointer;
  }
}

TEST(WallLeak, AStenosisReportsItsImbalance) {
  const Result result =
      Workspace().solve(stenosis(24), {"inlets.pipe_start.flow=2 mL/s", "solver.walls=bouzidi"});
  const double imbalance = result.summary.number("/mass_imbalance");
  EXPECT_NEAR(imbalance, result.flow("pipe_end") / result.flow("pipe_start") - 1, 1e-12);
  EXPECT_NEAR(imbalance, 0, 0.01);
  EXPECT_GT(std::abs(result.summary.number("/checks/wall_leak")), 1e-5);
  EXPECT_THAT(result.out, AllOf(HasSubstr("mass imbalance"), HasSubstr("leak")));
}

}  // namespace
}  // namespace bruit::test
