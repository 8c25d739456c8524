// Inlets and outlets keep their rules in whole runs.
#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <numbers>

#include "core/extremes.hpp"
#include "support/vessel_runs.hpp"
#include "support/womersley.hpp"

namespace bruit::test {
namespace {

using std::numbers::pi;
using Complex = std::complex<double>;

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

// Square ducts 4 mm wide, open at (0, 0, -8), (-8, 0, 0) and (14, 0, 0). The last two have equal areas.
geometry::Surface tee() {
  geometry::Surface surface = without(box_surface({-2, -2, -2}, {2, 2, 2}), {0, 1, 2, 3, 8, 9});
  surface = joined(surface, duct({-2, -2, -8}, {2, 2, -2}));
  surface = joined(surface, without(box_surface({-8, -2, -2}, {-2, 2, 2}), {0, 1, 2, 3}));
  return joined(surface, without(box_surface({2, -2, -2}, {14, 2, 2}), {0, 1, 2, 3}));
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
  const Result first = work.solve(stl_case() + inlet + near("a") + far("b"));
  EXPECT_GT(first.flow("a"), 1.5 * first.flow("b"));

  work.write("vessel.stl", binary_stl(scrambled(tee(), 0.3).mesh));
  const Result shuffled = work.solve(stl_case() + far("b") + near("a") + inlet);
  const Result renamed = work.solve(stl_case() + far("a") + inlet + near("b"));
  EXPECT_NEAR(shuffled.flow("a") / first.flow("a"), 1, 1e-9);
  EXPECT_NEAR(shuffled.flow("b") / first.flow("b"), 1, 1e-9);
  EXPECT_NEAR(renamed.flow("b") / first.flow("a"), 1, 1e-9);
}

TEST(Outlets, APressureOffsetShiftsPressuresAndNothingElse) {
  const auto offset_by = [](const Workspace& work, int offset) {
    return work.solve(fork() + fmt::format(R"(inlets.trunk.flow = {}
outlets.left.pressure = "{} mmHg"
outlets.right.rcr = {{ proximal = "5e6 Pa*s/m^3", compliance = "1e-8 m^3/Pa", distal = "1e7 Pa*s/m^3", distal_pressure = "{} mmHg" }}
solver.precision = "f64"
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
  const Waveform flow({0, 0.03, 0.2, 0.27, 0.45, 0.52, 0.6}, {0, 0, 0.2e-6, 0.17e-6, -0.05e-6, 0, 0});
  for (const std::string profile : {"plug", "parabolic", "womersley"}) {
    const Workspace work;
    work.write("vessel.stl", binary_stl(duct({-2, -2, 0}, {2, 2, 6}).mesh));
    const Result result = work.solve(stl_case() + R"(outlets.pipe_end = { at = [0, 0, 6], pressure = "0 Pa" }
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
      ASSERT_NEAR(delivered.times.back(), 0.6, 1e-9);
      double worst = 0;
      for (std::size_t k = 0; k < delivered.times.size(); ++k) {
        worst = larger_or_nan(worst, std::abs(delivered.values[k] - flow.at(delivered.times[k])));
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
      worst = larger_or_nan(worst, std::sqrt(squares / std::max(nodes, 1)));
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
    const Window late = {0.05 + 10 * transit, 0.2};
    const Statistics flow = column(result, "pipe_end_flow_m3_s").over(late);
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
  const Statistics early = gap.over({0, end / 4});
  const Statistics late = gap.over({0.9 * end, end});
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
  const Series inlet = column(result, "trunk_pressure_pa");
  for (const Series& quantity :
       {inlet, column(result, "left_flow_m3_s"), inlet - column(result, "right_pressure_pa")}) {
    const Statistics second = quantity.over({0.3, 0.6});
    const Statistics last = quantity.over({5.7, 6});
    EXPECT_NEAR(second.mean / last.mean, 1, 0.01);
    EXPECT_NEAR(second.max / last.max, 1, 0.01);
  }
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

}  // namespace
}  // namespace bruit::test
