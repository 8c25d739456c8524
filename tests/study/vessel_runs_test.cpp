// Whole runs of vessels, against exact solutions and against each other.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <limits>
#include <numbers>

#include "blood/waveform.hpp"
#include "case/read_case.hpp"
#include "study/solve.hpp"
#include "study/vessel/vessel_simulation.hpp"
#include "support/meshes.hpp"
#include "support/program.hpp"
#include "support/small_cases.hpp"
#include "support/vessel_checks.hpp"
#include "support/womersley.hpp"

namespace bruit::test {
namespace {

using blood::Series;
using std::numbers::pi;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using Complex = std::complex<double>;

constexpr double density = 1060;
constexpr double viscosity = 0.004;
constexpr double mmhg = 133.322387415;

Series column(const Result& result, const std::string& name) {
  const auto history = result.history();
  return {history.at("time_s"), history.at(name)};
}

// The complex amplitude of the first harmonic over the last period.
Complex harmonic(const Series& series, double period) {
  constexpr int samples = 500;
  Complex sum = 0;
  for (int k = 0; k < samples; ++k) {
    sum += series.at(series.times.back() - period + period * k / samples) *
           std::polar(2.0 / samples, -2 * pi * k / samples);
  }
  return sum;
}

std::string surface_case(const std::string& unit = "mm") {
  return fmt::format("grid.spacing = '0.5 mm'\ngeometry = {{ surface = 'vessel.stl', unit = '{}' }}\n", unit);
}

std::string opening(const std::string& table, const Vec3& at, const std::string& rule) {
  return fmt::format("{} = {{ at = [{}, {}, {}], {} }}\n", table, at.x, at.y, at.z, rule);
}

std::string through(const Vec3& from, const Vec3& to, double millilitres) {
  return opening("inlets.in", from, fmt::format("flow = '{} mL/s'", millilitres)) +
         opening("outlets.out", to, "pressure = '0 Pa'");
}

// Along z, and open at both ends.
geometry::Surface duct(const Vec3& low, const Vec3& high) {
  return without(box_surface(low, high), {8, 9, 10, 11});
}

// Square ducts 4 mm wide, open at (0, 0, -8), (-8, 0, 0) and (14, 0, 0). The last two have equal areas.
geometry::Surface tee() {
  geometry::Surface surface = without(box_surface({-2, -2, -2}, {2, 2, 2}), {0, 1, 2, 3, 8, 9});
  surface = joined(surface, duct({-2, -2, -8}, {2, 2, -2}));
  surface = joined(surface, without(box_surface({-8, -2, -2}, {-2, 2, 2}), {0, 1, 2, 3}));
  return joined(surface, without(box_surface({2, -2, -2}, {14, 2, 2}), {0, 1, 2, 3}));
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
    const Result result =
        work.solve(surface_case() + through({}, axis * 50, flow * 1e6), {"output.fields=none"});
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
      work.solve(surface_case() + through({}, Vec3{0, std::sin(tilt), std::cos(tilt)} * 25, 0.3));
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
TEST(Poiseuille, ALaminarFlowIsSparedTheEddyModelOrWarnedOfIt) {
  const Workspace work;
  EXPECT_THAT(work.solve(fast_tilted_pipe(16), {"grid.spacing=0.5 mm"}).err,
              HasSubstr("the eddy model adds"));
  EXPECT_THAT(work.bruit({"run", "case.toml", "--dry-run", "--device", "cpu"}).out,
              HasSubstr("no eddy model"));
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
  const std::string text = surface_case() + opening("inlets.true_in", {-2, 0, 0}, "flow = '0.3 mL/s'") +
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

TEST(ThinParts, ABranchTwoCellsWideIsNamedInAWarning) {
  const Result result = Workspace().solve(steady_pipe() + R"(
geometry.tubes.twig = { points = [[0, 0, 4], [6, 1, 5]], radius = "0.4 mm" }
outlets.twig.pressure = "0 Pa")",
                                          {"grid.spacing=0.4 mm"});
  EXPECT_THAT(result.summary.text("/warnings/0"), AllOf(HasSubstr("coarse"), HasSubstr("\"twig\"")));
  EXPECT_NEAR(result.summary.number("/checks/cells_across_narrowest"), 2, 0.3);
  EXPECT_GT(result.flow("twig"), 0);
}

TEST(Scale, MetresCentimetresAndMillimetresGiveOneAnswer) {
  std::vector<double> drops;
  for (const auto& [name, scale] : {std::pair("mm", 1.0), {"cm", 0.1}, {"m", 1e-3}}) {
    const Workspace work;
    const Vec3 end = Vec3{3, 6, 9} * scale;
    work.write("vessel.stl", binary_stl(pipe_surface({}, end, 2 * scale, 48, 4, false).mesh));
    drops.push_back(work.solve(surface_case(name) + through({}, end, 0.2)).drop("out"));
    EXPECT_NEAR(drops.back() / drops[0], 1, 1e-4) << name;
  }
}

TEST(Scale, AnAortaOf24MetresIsQueriedWithTheLikelyUnit) {
  const Workspace work;
  work.write("vessel.stl", binary_stl(pipe_surface({}, {0, 0, 24}, 1.2, 32, 8, false).mesh));
  const Result result = work.attempt(surface_case("m") + through({}, {0, 0, 24}, 80));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("case.toml:2"), HasSubstr("24 m"), HasSubstr("\"cm\"")));
}

TEST(Outlets, KeepTheirFlowsWhenTrianglesAndTablesAreShuffled) {
  const std::string inlet = opening("inlets.in", {0, 0, -8}, "flow = '0.3 mL/s'");
  const Workspace work;
  const auto near = [](const std::string& name) {
    return opening("outlets." + name, {-8, 0, 0}, "pressure = '0 Pa'");
  };
  const auto far = [](const std::string& name) {
    return opening("outlets." + name, {14, 0, 0}, "pressure = '0 Pa'");
  };
  work.write("vessel.stl", binary_stl(tee().mesh));
  const Result first = work.solve(surface_case() + inlet + near("a") + far("b"));
  EXPECT_GT(first.flow("a"), 1.5 * first.flow("b"));

  work.write("vessel.stl", binary_stl(scrambled(tee(), 0.3).mesh));
  const Result shuffled = work.solve(surface_case() + far("b") + near("a") + inlet);
  const Result renamed = work.solve(surface_case() + far("a") + inlet + near("b"));
  EXPECT_NEAR(shuffled.flow("a") / first.flow("a"), 1, 1e-9);
  EXPECT_NEAR(shuffled.flow("b") / first.flow("b"), 1, 1e-9);
  EXPECT_NEAR(renamed.flow("b") / first.flow("a"), 1, 1e-9);
}

TEST(Outlets, APressureOffsetShiftsPressuresAndNothingElse) {
  const auto offset_by = [](const Workspace& work, int offset) {
    return work.solve(fork() + fmt::format(R"(inlets.trunk.flow = {}
outlets.left.pressure = "{} mmHg"
outlets.right.rcr = {{ proximal = "5e6 Pa*s/m^3", compliance = "1e-8 m^3/Pa", distal = "1e7 Pa*s/m^3", distal_pressure = "{} mmHg" }}
time.cycles = 1)",
                                           sine_flow(0.5, 0.5, 0.4), offset, offset));
  };
  const Workspace low_work;
  const Workspace high_work;
  const Result low = offset_by(low_work, 0);
  const Result high = offset_by(high_work, 80);
  const auto shifted = high.history();
  for (const auto& [name, values] : low.history()) {
    const bool is_pressure = name.ends_with("_pa");
    ASSERT_EQ(shifted.at(name).size(), values.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      ASSERT_NEAR(shifted.at(name)[k] - values[k], is_pressure ? 80 * mmhg : 0, is_pressure ? 1e-5 : 1e-13)
          << name;
    }
  }
  EXPECT_NEAR(high.frames().back().pressures[0] - low.frames().back().pressures[0], 80 * mmhg, 1e-5);
}

TEST(Outlets, EachKindKeepsItsRuleBesideEveryOther) {
  struct Kind {
    std::string rule;
    double resistance = 0;
    double pressure = 0;
    bool is_share = false;
  };
  const std::vector<Kind> kinds = {
      {"pressure = '2 Pa'", 0, 2},
      {"resistance = '2e7 Pa*s/m^3'", 2e7, 0},
      {"rcr = { proximal = '5e6 Pa*s/m^3', compliance = '1e-8 m^3/Pa', distal = '1e7 Pa*s/m^3', "
       "distal_pressure = '1 Pa' }",
       1.5e7, 1},
      {"share = 0.5", 0, 0, true}};
  for (std::size_t left = 0; left < kinds.size(); ++left) {
    for (std::size_t right = left; right < kinds.size() && !kinds[left].is_share; ++right) {
      const std::string text =
          fmt::format("{}inlets.trunk.flow = {}\noutlets.left.{}\noutlets.right.{}\n", fork(),
                      sine_flow(0.5, 0.4, 0.5), kinds[left].rule, kinds[right].rule);
      SCOPED_TRACE(kinds[left].rule + " beside " + kinds[right].rule);
      const Result result = Workspace().solve(text);
      EXPECT_EQ(result.summary.text("/status"), "converged");
      EXPECT_NEAR(result.summary.number("/mass_imbalance"), 0, 0.01);
      for (const auto& [name, kind] : {std::pair("left", kinds[left]), {"right", kinds[right]}}) {
        if (kind.is_share) {
          EXPECT_NEAR(result.flow(name) / 0.5e-6, 0.5, 0.005);
        } else {
          EXPECT_NEAR(result.pressure(name), kind.pressure + kind.resistance * result.flow(name),
                      0.01 * result.pressure("trunk"));
        }
      }
    }
  }
}

TEST(Outlets, SharesAloneGivePressuresRelativeToTheLargest) {
  const Result result = Workspace().solve(fork() + R"(inlets.trunk.flow = "0.4 mL/s"
outlets.left.share = 0.3
outlets.right.share = 0.7)");
  EXPECT_NEAR(result.flow("left") / 0.4e-6, 0.3, 0.01);
  EXPECT_NEAR(result.flow("right") / 0.4e-6, 0.7, 0.01);
  EXPECT_NEAR(result.pressure("left"), 0, 1e-3);
  EXPECT_LT(result.pressure("right"), -1);
}

TEST(Outlets, PressuresAloneDriveAFlow) {
  const Result result = Workspace().solve(fork() + R"(inlets.trunk.flow = "0 mL/s"
outlets.left.pressure = "3 Pa"
outlets.right.pressure = "0 Pa")");
  EXPECT_GT(result.flow("right"), 0.05e-6);
  EXPECT_NEAR(result.flow("left") / result.flow("right"), -1, 0.01);
  EXPECT_NEAR(result.pressure("left") - result.pressure("right"), 3, 0.01);
}

TEST(Inlets, SeveralAddUpAndDropsStartAtTheLargest) {
  const Result result =
      Workspace().solve(fork() + fmt::format(R"(inlets.left = {{ flow = "0.1 mL/s", profile = "plug" }}
inlets.right = {{ flow = {}, profile = "womersley" }}
outlets.trunk.resistance = "1e8 Pa*s/m^3")",
                                             sine_flow(0.3, 0.2, 0.5)));
  EXPECT_NEAR(result.flow("trunk") / 0.4e-6, 1, 0.005);
  EXPECT_NEAR(result.pressure("trunk") / 40, 1, 0.005);
  EXPECT_NEAR(result.drop("trunk"), result.pressure("right") - result.pressure("trunk"), 1e-6);
}

TEST(Inlets, NoFlowLeavesTheFluidAtRest) {
  const Result result =
      Workspace().solve(steady_pipe(), {"inlets.pipe_start.flow=0 mL/s", "outlets.pipe_end.pressure=5 Pa"});
  EXPECT_EQ(result.summary.text("/status"), "converged");
  EXPECT_NEAR(result.flow("pipe_end"), 0, 1e-18);
  EXPECT_NEAR(result.pressure("pipe_start"), 5, 1e-9);
}

// The inlet's column only repeats what was asked for. The outlet's is measured, and this duct is rigid and
// has its walls halfway between nodes, where they do not leak.
TEST(Inlets, UnevenSamplesWithZeroAndReverseFlowAreDelivered) {
  const blood::Waveform flow({0, 0.03, 0.2, 0.27, 0.45, 0.52, 0.6}, {0, 0, 0.2e-6, 0.17e-6, -0.05e-6, 0, 0});
  for (const std::string profile : {"plug", "parabolic", "womersley"}) {
    const Workspace work;
    work.write("vessel.stl", binary_stl(duct({-2, -2, 0}, {2, 2, 6}).mesh));
    const Result result =
        work.solve(surface_case() + R"(outlets.pipe_end = { at = [0, 0, 6], pressure = "0 Pa" }
inlets.pipe_start.at = [0, 0, 0]
solver.collision = "regularised"
time = { cycles = 1, step = "5 us" }
[inlets.pipe_start.flow]
unit = "mL/s"
times = [0, 0.03, 0.2, 0.27, 0.45, 0.52, 0.6]
values = [0, 0, 0.2, 0.17, -0.05, 0, 0])",
                   {"inlets.pipe_start.profile=" + profile});
    for (const std::string name : {"pipe_start_flow_m3_s", "pipe_end_flow_m3_s"}) {
      const Series delivered = column(result, name);
      double worst = 0;
      for (std::size_t k = 0; k < delivered.times.size(); ++k) {
        worst = std::max(worst, std::abs(delivered.values[k] - flow.at(delivered.times[k])));
      }
      EXPECT_LT(worst / flow.peak(), 1e-3) << profile << ", " << name;
    }
  }
}

TEST(Inlets, TheFlowNextToAWomersleyInletHasItsProfile) {
  // Each grid has about two cells in the oscillating layer, or more.
  for (const auto& [alpha, across] : {std::pair(0.5, 12), {4.0, 16}, {10.0, 32}}) {
    const double period = 2 * pi * 4e-6 / (alpha * alpha * viscosity / density);
    const double spacing = 4.0 / across;
    const double speed = 0.02 * alpha * alpha * viscosity / density / 2e-3;
    const Workspace work;
    const Result result =
        work.solve(short_pipe() + "outlets.pipe_end.pressure = '0 Pa'\n",
                   {"geometry.tubes.pipe.points=[[0, 0, 0], [0, 0, 3]]",
                    "inlets.pipe_start.flow=" + sine_flow(0, speed * pi * 4, period),
                    "inlets.pipe_start.profile=womersley", fmt::format("grid.spacing={} mm", spacing),
                    "time.cycles=2", "solver.precision=f32", fmt::format("output.fields={} s", period / 7)});
    double worst = 0;
    int frames = 0;
    for (const Frame& frame : result.frames()) {
      double squares = 0;
      int nodes = 0;
      for (std::size_t k = 0; k < frame.points.size() && frame.time > period; ++k) {
        if (const Vec3& point = frame.points[k]; point.z < spacing) {
          const Complex exact = womersley_profile(alpha, std::hypot(point.x, point.y) / 2) *
                                std::polar(1.0, 2 * pi * frame.time / period);
          squares += std::pow(frame.velocities[k].z / speed - exact.imag(), 2);
          ++nodes;
        }
      }
      frames += nodes > 0 ? 1 : 0;
      worst = std::max(worst, std::sqrt(squares / std::max(nodes, 1)));
    }
    EXPECT_GE(frames, 7);
    EXPECT_LT(worst, 0.03) << "Womersley number " << alpha;
  }
}

TEST(Windkessel, AZeroMeanSineMeetsItsImpedance) {
  const Workspace work;
  const Result result = work.solve(short_pipe() + "inlets.pipe_start.flow = " + sine_flow(0, 0.5, 0.5) + R"(
[outlets.pipe_end.rcr]
proximal = "1e8 Pa*s/m^3"
compliance = "1e-10 m^3/Pa"
distal = "1e9 Pa*s/m^3"
distal_pressure = "1000 Pa")");
  const Complex exact = 1e8 + 1e9 / Complex(1, 2 * pi / 0.5 * 0.1);
  const Complex measured = harmonic(column(result, "pipe_end_pressure_pa"), 0.5) /
                           harmonic(column(result, "pipe_end_flow_m3_s"), 0.5);
  EXPECT_NEAR(result.pressure("pipe_end"), 1000, 0.01 * 0.5e-6 * std::abs(exact));
  EXPECT_NEAR(std::abs(measured / exact), 1, 0.01);
  EXPECT_NEAR(std::arg(measured / exact) * 180 / pi, 0, 1);
}

TEST(Backflow, AFlowThatLeavesThroughItsInletStaysSmooth) {
  for (const std::string variant :
       {"grid.spacing=0.3 mm", "geometry.tubes.pipe.points=[[0, 0, 0], [2, 4, 6.5]]",
        "inlets.pipe_start.profile=plug", "inlets.pipe_start.profile=womersley"}) {
    const Result result = Workspace().solve(
        steady_pipe(), {"inlets.pipe_start.flow=" + sine_flow(0, 0.5, 0.5), "time.cycles=4", variant});
    EXPECT_LT(result.summary.number("/checks/peak_mach"), 0.2) << variant;
  }
}

TEST(Windkessel, RingingDiesWithinTenTransitsOfAStep) {
  const double transit = 0.03 / (0.5e-3 / 50e-6 / std::sqrt(3));
  for (const std::string rule :
       {"pressure = '0 Pa'", "resistance = '1e10 Pa*s/m^3'",
        "rcr = { proximal = '1e8 Pa*s/m^3', compliance = '1e-9 m^3/Pa', distal = '1e9 Pa*s/m^3' }"}) {
    SCOPED_TRACE(rule);
    const Workspace work;
    const Result result = work.solve(short_pipe() + "outlets.pipe_end." + rule + R"(
solver.collision = "regularised"
time = { duration = "0.2 s", step = "50 us" }
inlets.pipe_start.flow = { unit = "mL/s", times = [0, 0.05, 0.0502, 0.5, 1], values = [0, 0, 1, 1, 0] })",
                                     {"geometry.tubes.pipe.points=[[0, 0, 0], [8, 16, 24]]"});
    const blood::Window late = {0.05 + 10 * transit, 0.2};
    const blood::Statistics flow = column(result, "pipe_end_flow_m3_s").over(late);
    EXPECT_NEAR(flow.min, 1e-6, 0.01e-6);
    EXPECT_NEAR(flow.max, 1e-6, 0.01e-6);
    const Series drop = column(result, "pipe_start_pressure_pa") - column(result, "pipe_end_pressure_pa");
    EXPECT_LT(drop.over(late).max - drop.over(late).min, 0.01 * drop.over({0, 0.2}).max);
  }
}

// It takes two outlets, since one alone passes just the inflow, and extensions of some twenty cells.
TEST(Outlets, AtFixedPressuresDoNotStartToRingOnAFineGrid) {
  const Workspace work;
  const Result result = work.solve(R"(
geometry.unit = "mm"
geometry.tubes.trunk = { points = [[0, 0, 0], [0, 0, 10]], radius = "4 mm" }
geometry.tubes.left = { points = [[0, 0, 10], [-10, 0.5, 16]], radius = "4 mm" }
geometry.tubes.right = { points = [[0, 0, 10], [11, 0, 15]], radius = "4 mm" }
inlets.trunk.flow = "4 mL/s"
outlets.others.pressure = "0 Pa"
grid.spacing = "0.4 mm"
solver.precision = "f32"
time.steps = 4000)");
  const Series gap = column(result, "left_pressure_pa") - column(result, "right_pressure_pa");
  const double end = gap.times.back();
  const blood::Statistics early = gap.over({0, end / 4});
  const blood::Statistics late = gap.over({0.9 * end, end});
  EXPECT_LT(late.max - late.min, 0.05 * (early.max - early.min));
}

// About 120/80 mmHg, with Rd C = 2 s at the left outlet.
std::string beating_fork() {
  return fork() + R"(
outlets.left.rcr = { proximal = "4.5e9 Pa*s/m^3", compliance = "1e-10 m^3/Pa", distal = "2e10 Pa*s/m^3" }
outlets.right.rcr = { proximal = "5e9 Pa*s/m^3", compliance = "7e-11 m^3/Pa", distal = "2.5e10 Pa*s/m^3" }
solver.precision = "f32"
inlets.trunk.flow = )" +
         sine_flow(1, 1.1, 0.3) + "\n";
}

TEST(Windkessel, CycleTwoIsWithinOnePercentOfCycleTwenty) {
  const Workspace work;
  const Result result = work.solve(beating_fork(), {"time.cycles=20"});
  const auto history = result.history();
  const auto series = [&](const std::string& name) { return Series{history.at("time_s"), history.at(name)}; };
  const Series inlet = series("trunk_pressure_pa");
  for (const Series& quantity : {inlet, series("left_flow_m3_s"), inlet - series("right_pressure_pa")}) {
    const blood::Statistics second = quantity.over({0.3, 0.6});
    const blood::Statistics last = quantity.over({5.7, 6});
    EXPECT_NEAR(second.mean / last.mean, 1, 0.01);
    EXPECT_NEAR(second.max / last.max, 1, 0.01);
  }
}

TEST(Compressibility, HalvingTheTimeStepBarelyMovesTheDrop) {
  const std::string text = R"(grid.spacing = "0.4 mm"
geometry.unit = "mm"
geometry.tubes.pipe.points = [[0, 0, 0], [0, 0, 3], [0, 0, 12], [0, 0, 21], [0, 0, 36]]
geometry.tubes.pipe.radius = ["5 mm", "5 mm", "3 mm", "5 mm", "5 mm"]
outlets.pipe_end.rcr = { proximal = "1.5e8 Pa*s/m^3", compliance = "3e-9 m^3/Pa", distal = "7.3e8 Pa*s/m^3" }
solver.precision = "f32"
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

// A pipe of 12 mm whose throat, at z = 18, has a quarter of its area.
std::string stenosis(double behind) {
  return fmt::format(R"(grid.spacing = "1 mm"
geometry.unit = "mm"
geometry.tubes.pipe.points = [[0, 0, 0], [0, 0, 6], [0, 0, 18], [0, 0, 30], [0, 0, {}]]
geometry.tubes.pipe.radius = ["6 mm", "6 mm", "3 mm", "6 mm", "6 mm"]
outlets.pipe_end.pressure = "0 Pa"
)",
                     18 + behind);
}

// From the inlet to the section at `z`, over the frames after `from`.
double mean_drop_to(const Result& result, double z, double from) {
  double sum = 0;
  int frames = 0;
  for (const Frame& frame : result.frames()) {
    const auto section = [&](double at) {
      double total = 0;
      int nodes = 0;
      for (std::size_t k = 0; k < frame.points.size(); ++k) {
        if (std::abs(frame.points[k].z - at) < 0.75) {
          total += frame.pressures[k];
          ++nodes;
        }
      }
      return total / nodes;
    };
    if (frame.time > from) {
      sum += section(1.5) - section(z);
      ++frames;
    }
  }
  return sum / frames;
}

TEST(Backflow, AnOutletCloseBehindAStenosisGivesALongOutletsDrop) {
  const double peak = 3000 * viscosity / density / 0.012 * pi * 36;
  const auto drop = [&](double behind) {
    const Workspace work;
    const Result result =
        work.solve(stenosis(behind), {"inlets.pipe_start.flow=" + sine_flow(0.4 * peak, 0.6 * peak, 0.15),
                                      "time.cycles=5", "solver.precision=f32", "output.fields=5 ms"});
    EXPECT_EQ(result.summary.text("/status"), "finished");
    EXPECT_LT(result.summary.number("/openings/pipe_end/flow_m3_s/min"), -0.15e-6 * peak);
    return mean_drop_to(result, 53.5, 0.151);
  };
  EXPECT_NEAR(drop(3 * 12) / drop(8 * 12), 1, 0.05);
}

TEST(WallLeak, AStenosisReportsItsImbalance) {
  const Result result = Workspace().solve(stenosis(24), {"inlets.pipe_start.flow=2 mL/s"});
  const double imbalance = result.summary.number("/mass_imbalance");
  EXPECT_NEAR(imbalance, result.flow("pipe_end") / result.flow("pipe_start") - 1, 1e-12);
  EXPECT_NEAR(imbalance, 0, 0.01);
  EXPECT_GT(std::abs(result.summary.number("/checks/wall_leak")), 1e-5);
  EXPECT_THAT(result.out, AllOf(HasSubstr("mass imbalance"), HasSubstr("leak")));
}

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

TEST(Divergence, EndsWithStatusThreeAndThePlaceAndTime) {
  const Workspace work;
  const Result result = work.attempt(
      stenosis(24), {"inlets.pipe_start.flow=100 mL/s", "solver.collision=bgk", "solver.turbulence=none"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.summary.text("/status"), testing::AnyOf("diverged", "implausible"));
  EXPECT_THAT(result.err,
              AllOf(ContainsRegex(R"(at \(.*\) mm)"), HasSubstr("t = "), HasSubstr("regularised")));
  EXPECT_GT(result.summary.number("/failure/time_s"), 0);
  EXPECT_NEAR(result.summary.number("/failure/place_m/0"), 0, 0.006);
  EXPECT_FALSE(result.summary.has("/pressure_drops/pipe_end/mean_pa"));
}

// Gives the nodes within a millimetre of the outlet's centre this speed on the lattice.
study::Summary planted(double speed, int step) {
  const compute::Device device = compute::Device::cpu(1);
  const Case setup = parse_case(steady_pipe(), "case.toml", {"time.step=200 us"});
  study::VesselSimulation simulation(study::plan_vessel(setup, {device}));
  simulation.start(device);
  simulation.advance(step);
  const geometry::Voxels& voxels = simulation.voxels();
  const std::vector<lbm::NodeFlow> jet = {{0, voxels.grid().along_grid(Vec3{0, 0, speed})}};
  for (geometry::NodeId node = 0; node < voxels.count(); ++node) {
    if (norm(voxels.position(node) - Vec3{0, 0, 0.008}) < 0.001) {
      simulation.flow().solver().set_flow(node, jet);
    }
  }
  study::Recorder recorder(simulation);
  return study::solve(simulation, recorder);
}

TEST(Divergence, ANotANumberStopsTheRunAndIsPlaced) {
  const study::Summary summary = planted(std::numeric_limits<double>::quiet_NaN(), 300);
  EXPECT_EQ(summary.status, study::Status::diverged);
  EXPECT_LT(summary.steps, 1300);
  EXPECT_LT(norm(summary.failure.value_or(lbm::Failure()).place - Vec3{0, 0, 0.008}), 0.0025);
}

TEST(Divergence, ASpuriousJetAtACapStopsTheRun) {
  const study::Summary summary = planted(0.2, 2 * blood::VesselFlow::survey_interval - 2);
  EXPECT_EQ(summary.status, study::Status::implausible);
  EXPECT_LT(summary.steps, 2 * blood::VesselFlow::survey_interval + 1000);
  EXPECT_THAT(summary.warnings,
              testing::Contains(AllOf(HasSubstr("jet"), HasSubstr("\"pipe_end\""), HasSubstr("t = "))));
}

TEST(Time, FrameZeroIsTheStartAndTheRunEndsWhenAsked) {
  for (const std::string step : {"output.fields=10 ms", "time.step=0.33 ms"}) {
    const Workspace work;
    const Result result = work.solve(steady_pipe(), {"time.duration=47 ms", "output.fields=10 ms", step});
    const double taken = result.summary.number("/grid/time_step_s");
    EXPECT_NEAR(result.summary.number("/grid/steps") * taken, 0.047, 1e-14);
    const std::vector<double> times = result.history().at("time_s");
    EXPECT_EQ(times.front(), 0);
    EXPECT_NEAR(times.back(), 0.047, 1e-14);

    const std::vector<Frame> frames = result.frames();
    ASSERT_EQ(frames.size(), 6);
    for (int k = 0; k < 5; ++k) {
      EXPECT_NEAR(frames[k].time, 0.01 * k, 0.501 * taken);
    }
    EXPECT_NEAR(frames[5].time, 0.047, 1e-12);
    EXPECT_EQ(frames[0].time, 0);
    EXPECT_TRUE(std::ranges::all_of(frames[0].velocities, [](const Vec3& u) { return norm(u) < 1e-12; }));
  }
}

TEST(Time, StepsAndCyclesAreCountedExactly) {
  for (const int steps : {1, 7, 257}) {
    const Workspace work;
    const Result result = work.solve(steady_pipe(), {fmt::format("time.steps={}", steps), "time.step=1 ms"});
    EXPECT_EQ(result.summary.number("/grid/steps"), steps);
    EXPECT_NEAR(result.history().at("time_s").back(), steps * 1e-3, 1e-14);
  }
  const Workspace work;
  const Result result =
      work.solve(steady_pipe(), {"inlets.pipe_start.flow=" + sine_flow(0.2, 0.1, 0.37), "time.cycles=3"});
  EXPECT_NEAR(result.history().at("time_s").back(), 1.11, 1e-12);
}

}  // namespace
}  // namespace bruit::test
