// The compressible scheme gives one flow whatever its blocks, grids and device, and keeps what it must.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "study/gas/gas_output.hpp"
#include "study/gas/polar.hpp"
#include "study/validate.hpp"
#include "support/files.hpp"
#include "support/gas_cases.hpp"
#include "support/gpu.hpp"

namespace bruit {
namespace {

using compute::Device;
using study::GasSolved;
using test::Gpu;
using namespace test::gas;
using Overrides = std::vector<std::string>;

// The largest difference between nodes at the same place.
double gap(const GasSolved& a, const GasSolved& b) {
  const auto place = [](const GasSolved& solved, int node) {
    const gas::Vec2<double> at = solved.simulation.solver().mesh().place(node);
    return std::pair(std::llround(at.x * 1e9), std::llround(at.y * 1e9));
  };
  std::map<std::pair<long long, long long>, gas::Primitive<double>> wanted;
  for (int node = 0; node < std::ssize(a.flows); ++node) {
    wanted[place(a, node)] = a.flows[node];
  }
  double largest = 0;
  for (int node = 0; node < std::ssize(b.flows); ++node) {
    const gas::Primitive<double>& one = wanted.at(place(b, node));
    const gas::Primitive<double>& other = b.flows[node];
    for (const double difference : {one.density - other.density, one.velocity.x - other.velocity.x,
                                    one.velocity.y - other.velocity.y, one.pressure - other.pressure}) {
      largest = std::abs(difference) <= largest ? largest : std::abs(difference);
    }
  }
  return largest;
}

// A block whose node (i, j) is node(i, j).
template <class Node>
geometry::Block block_from(int ni, int nj, Node node) {
  geometry::Block block = {ni, nj, {}, {}};
  for (int k = 0; k < ni * nj; ++k) {
    const Vec3 at = node(k % ni, k / ni);
    block.x.push_back(at.x);
    block.y.push_back(at.y);
  }
  return block;
}

std::string mesh_key(const test::Scratch& folder, const std::vector<geometry::Block>& blocks) {
  std::string text = fmt::format("{}\n", blocks.size());
  for (const geometry::Block& block : blocks) {
    text += fmt::format("{} {}\n", block.ni, block.nj);
  }
  for (const geometry::Block& block : blocks) {
    text += fmt::format("{}\n{}\n", fmt::join(block.x, " "), fmt::join(block.y, " "));
  }
  return "geometry.mesh=" + folder.write("grid.p2d", text).string();
}

geometry::Block skewed_block() {
  std::mt19937 random(1);
  std::uniform_real_distribution jitter(-0.2, 0.2);
  return block_from(41, 25, [&](int i, int j) {
    return Vec3{i + 0.7 * j + jitter(random), j == 0 ? 0 : j + jitter(random), 0} / 10;
  });
}

const std::string open_mesh = R"(
  model = "compressible-euler"
  freestream.mach = 0.6
  boundaries.floor = { type = "axis", block = 1, side = "j-" }
  boundaries.outer.type = "farfield"
  time.steps = 60
)";

TEST(GasScheme, KeepsAUniformFlowOnASkewedGrid) {
  const test::Scratch folder;
  for (Overrides overrides : std::vector<Overrides>{
           {},
           {"freestream.mach=2"},
           {"geometry.axisymmetric=true"},
           {"geometry.axisymmetric=true", "model=compressible-viscous", "freestream.reynolds=50"}}) {
    overrides.push_back(mesh_key(folder, {skewed_block()}));
    const GasSolved solved = solve(open_mesh, overrides);
    for (const gas::Primitive<double>& flow : solved.flows) {
      ASSERT_NEAR(flow.density, 1, 1e-13);
      ASSERT_NEAR(flow.velocity.x, solved.plan.attitude().mach, 1e-13);
      ASSERT_NEAR(flow.velocity.y, 0, 1e-13);
      ASSERT_NEAR(flow.pressure, 1 / 1.4, 1e-13);
    }
  }
}

// One piece is mirrored and another transposed, and the first meets each along a part of its side.
TEST(GasScheme, DoesNotDependOnHowBlocksAreTurned) {
  const test::Scratch folder;
  const geometry::Block whole = skewed_block();
  const std::vector<geometry::Block> pieces = {
      block_from(41, 9, [&](int i, int j) { return whole.at(i, j); }),
      block_from(17, 17, [&](int i, int j) { return whole.at(16 - i, 8 + j); }),
      block_from(17, 25, [&](int i, int j) { return whole.at(16 + j, 24 - i); })};
  const auto run = [&](const std::vector<geometry::Block>& blocks) {
    return solve(open_mesh, {mesh_key(folder, blocks), "model=compressible-viscous", "freestream.reynolds=50",
                             "boundaries.floor.type=wall", "solver.multigrid=3"});
  };
  const GasSolved one = run({whole});
  EXPECT_GT(one.total().friction_drag, 0.1);
  EXPECT_LT(gap(one, run(pieces)), 1e-12);
}

TEST(GasScheme, TakesTheSameStepsInOneBlockAndInMany) {
  for (const std::string& text : {airfoil + "time.steps = 70", cone + "time.steps = 70", cylinder, blast}) {
    const Overrides single = text == blast ? Overrides{} : Overrides{"solver.multigrid=1"};
    Overrides split = single;
    split.emplace_back("grid.blocks=[3, 2]");
    EXPECT_LT(gap(solve(text, single), solve(text, split)), 1e-12) << text;
  }
}

const Overrides fully = {"solver.tolerance=1e-13", "solver.limit=400000"};

TEST(GasMultigrid, GivesTheSingleGridsAnswerInAFractionOfTheCycles) {
  const GasSolved many = solve(bump, {fully[0], "freestream.mach=0.5"});
  const GasSolved one = solve(bump, {fully[0], fully[1], "freestream.mach=0.5", "solver.multigrid=1"});
  EXPECT_LT(gap(one, many), 1e-10);
  EXPECT_GT(one.summary.cycles, 15 * many.summary.cycles);
  EXPECT_LT(gap(solve(airfoil, fully), solve(airfoil, {fully[0], "grid.blocks=[4, 3]"})), 1e-10);
}

TEST(GasScheme, ConservesMassAndEnergyInAClosedBox) {
  const auto totals = [](const GasSolved& solved) {
    gas::Conserved<double> sum = gas::Conserved<double>::zero();
    for (int j = 0; j <= 23; ++j) {
      for (int i = 0; i < 70; ++i) {
        sum = sum + conserved(solved.at(i, j), 1.4) * (j % 23 == 0 ? 0.5 : 1);
      }
    }
    return sum;
  };
  const gas::Conserved<double> early = totals(solve(blast, {"time.steps=1"}));
  const gas::Conserved<double> late = totals(solve(blast));
  EXPECT_NEAR(late.mass / early.mass, 1, 1e-13);
  EXPECT_NEAR(late.energy / early.energy, 1, 1e-13);
  EXPECT_NEAR(late.momentum.x, 0, 1e-11);
}

// Hagen and Poiseuille's flow, which needs every axisymmetric term: the wall's friction is 16 / Re, and
// balances the fall in pressure.
TEST(GasScheme, GivesPipeFlow) {
  const GasSolved pipe = solve(R"(
    model = "compressible-viscous"
    geometry = { box = [8, 0.5], axisymmetric = true }
    grid.cells = [64, 16]
    freestream = { mach = 0.15, reynolds = 100 }
    boundaries.axis = { type = "axis", side = "j-" }
    boundaries.in = { type = "inlet", side = "i-" }
    boundaries.out = { type = "outlet", side = "i+", pressure = "100.5 kPa" }
    boundaries.pipe.type = "wall")");
  ASSERT_EQ(pipe.summary.status, study::Status::converged);
  const study::GasScales scales = pipe.plan.scales();
  const double mean = pipe.summary.openings[1].outflow / (scales.density * scales.speed) /
                      (std::numbers::pi / 4) / pipe.at(48, 0).density;
  const double shear = 8 * 0.15 / 100 * mean;
  EXPECT_NEAR(pipe.at(48, 0).velocity.x / mean, 2, 0.02);
  EXPECT_NEAR(pipe.along("pipe", "cf").at(6) * 0.15 * 0.15 / 2 / shear, 1, 0.02);
  EXPECT_NEAR((pipe.at(44, 8).pressure - pipe.at(52, 8).pressure) / (4 * shear), 1, 0.03);
}

TEST(GasFields, HoldTheVorticityAndEntropyOfAVortex) {
  const GasSolved solved(study::Validator(Device::cpu(), true), "vortex",
                         {"grid.cells=[128, 128]", "time={step='1 ms', steps=1}"},
                         [](const gas::Vec2<double>& place) { return study::carried_vortex(place, 0); });
  for (const io::Field& field : study::gas_fields(solved.simulation)) {
    const auto [low, high] = std::ranges::minmax(field.values);
    if (field.name == "vorticity_per_s") {
      EXPECT_NEAR(high, 0.6 * std::exp(0.5), 0.02);
    } else if (field.name == "entropy_j_kg_k") {
      EXPECT_LT(std::max(-low, high), 1e-5);
    }
  }
}

TEST(GasHistory, FindsThePeriodOfARipplingWave) {
  blood::Series wave;
  for (int k = 0; k <= 1000; ++k) {
    wave.add(k, 3 + std::sin(k / 15.0) + 0.15 * std::sin(k * 2.0));
  }
  EXPECT_NEAR(study::find_oscillation(wave, {100, 1000}, 1e-4).value().period, 30 * std::numbers::pi, 0.5);
  EXPECT_FALSE(study::find_oscillation(wave, {850, 1000}, 1e-4));
}

TEST(GasValidation, TheSmallCasesPass) {
  const study::Validation found =
      study::validate({{"nozzle", "sod", "gas-vortex", "cone", "couette", "dual-time", "bump", "diamond"}},
                      Device::cpu(), stderr);
  EXPECT_TRUE(found.passed) << found.text;
}

void expect_the_portable_flows(const Device& device) {
  for (const std::string& text : {airfoil + "time.steps = 151", bump + "time.steps = 151",
                                  cone + "time.steps = 151", cylinder, blast}) {
    for (const bool is_double : {true, false}) {
      const Overrides overrides = {is_double ? "solver.precision=f64" : "solver.precision=f32",
                                   "grid.blocks=[1, 2]"};
      const double found = gap(solve(text, overrides, Device::cpu(1, compute::Simd::portable)),
                               solve(text, overrides, device));
      EXPECT_LT(found, is_double ? 1e-11 : 1e-3) << device.name() << text;
    }
  }
}

TEST(GasDevices, EveryInstructionSetGivesOneFlow) {
  for (const compute::Simd simd : {compute::Simd::avx2, compute::Simd::avx512}) {
    expect_the_portable_flows(Device::cpu(2, std::min(simd, compute::widest_simd())));
  }
}

TEST_F(Gpu, GivesTheGasFlowOfTheCpu) {
  expect_the_portable_flows(Device::gpu());
  for (const std::string& text : {airfoil, bump, cone}) {
    const double found =
        gap(solve(text, fully), solve(text, {fully[0], "grid.blocks=[2, 2]"}, Device::gpu()));
    fmt::print("The converged gap is {:.2g}\n", found);
    EXPECT_LT(found, 1e-10);
  }
}

TEST_F(Gpu, ASmallGasFlowIsTheCpus) {
  EXPECT_LT(gap(solve(cylinder, {"time.steps=1"}), solve(cylinder, {"time.steps=1"}, Device::gpu())), 1e-12);
  EXPECT_LT(gap(solve(airfoil, {"time.steps=5"}), solve(airfoil, {"time.steps=5"}, Device::gpu())), 1e-12);
}

// They converge after different numbers of cycles, so some wait while others go on.
void expect_points_as_when_alone(const Device& device) {
  const study::GasPlan plan = solve(airfoil).plan;
  const std::vector<study::Attitude> attitudes = {{0.4, 0}, {0.8, 0.03}, {1.5, -0.1}};
  study::GasSimulation together(plan, {device}, attitudes);
  while (!together.is_over()) {
    together.advance();
  }
  for (int k = 0; k < 3; ++k) {
    const study::GasSummary alone = study::solve_polar(plan, {attitudes[k]}, {device})[0].summary;
    EXPECT_EQ(alone.status, study::Status::converged);
    EXPECT_EQ(summarise(together, k).steps, alone.steps);
    EXPECT_EQ(summarise(together, k).forces[0].force, alone.forces[0].force);
  }
}

TEST(Polar, PointsSideBySideAreAsWhenAlone) {
  expect_points_as_when_alone(Device::cpu());
}

TEST_F(Gpu, GasPointsSideBySideAreAsWhenAlone) {
  expect_points_as_when_alone(Device::gpu());
}

}  // namespace
}  // namespace bruit
