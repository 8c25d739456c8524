// Every example, at a small size.
#include <numeric>

#include "support/files.hpp"
#include "support/in_process.hpp"
#include "verify/examples.hpp"

namespace bruit::test {
namespace {

using testing::HasSubstr;

TEST(Examples, AllReadBackFromTheirResolvedText) {
  std::vector<std::string> names;
  for (const char* folder : {BRUIT_STORED "/../../examples", BRUIT_STORED "/../../validation/cases"}) {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
      if (file.extension() == ".toml") {
        names.push_back(file.stem());
      }
    }
  }
  ASSERT_THAT(names, testing::Contains("pipe"));
  for (const std::string& name : names) {
    const std::string text = write_case(verify::example(name)).text();
    EXPECT_EQ(write_case(parse_any_case(text, "again.toml", {})).text(), text) << name;
  }
}

TEST(Examples, CavityHasGhiasReturnFlow) {
  EXPECT_NEAR(solve_example<box::Model>("cavity", {"grid.spacing=25 mm"}).along("vertical", 1, 0).at(0.4531),
              -0.2109, 0.015);
  EXPECT_NEAR(solve_example<box::Model>("cavity", {"grid.spacing=25 mm", "walls.lid.rule=zou-he",
                                                   "walls.rest={side=['x-', 'x+', 'y-'], rule='zou-he'}"})
                  .along("vertical", 1, 0)
                  .at(0.4531),
              -0.2109, 0.015);
}

// At Re 100 the end walls of a cube barely weaken the square cavity's return flow.
TEST(Examples, CubicCavityHasItsReturnFlow) {
  const verify::SolvedBox solved =
      solve_example<box::Model>("cavity_3d", {"grid.spacing=40 mm", "fluid.viscosity=0.01 Pa*s"});
  const std::vector<double> speeds = solved.along("along_x", 0, 1).values;
  EXPECT_NEAR(std::accumulate(speeds.begin(), speeds.end(), 0.0, smaller_or_nan), -0.2109, 0.015);
}

TEST(Examples, CylinderHasItsDrag) {
  EXPECT_NEAR(solve_example<box::Model>("cylinder", {"grid.spacing=10 mm"})
                  .summary()
                  .forces[0]
                  .coefficients.value()
                  .drag,
              5.58, 0.2);
}

TEST(Examples, ElbowThrowsItsCoreOutwards) {
  const verify::SolvedVessel solved = solve_example<vessel::Model>("elbow", {"grid.spacing=0.8 mm"});
  EXPECT_GT(solved.along("through_vortices", 2, 0).at(0), 0.005);
  EXPECT_NEAR(solved.summary().mass_imbalance.value(), 0, 0.005);
}

// Slow enough to be parabolic before the cone and in the throat.
TEST(Examples, NozzleSpeedsUpNineTimes) {
  const verify::SolvedVessel solved = solve_example<vessel::Model>(
      "fda_nozzle",
      {"grid.spacing=0.6 mm", "inlets.nozzle_start.flow=0.05 mL/s", "solver.precision=f32",
       "geometry.tubes.nozzle.points=[[0,0,-75], [0,0,-62.685], [0,0,-40], [0,0,0], [0,0,0.001], [0,0,10]]"});
  const Series axis = solved.along("axis", 2, 2);
  EXPECT_NEAR(axis.at(-0.02) / axis.at(-0.07), 9, 0.5);
}

TEST(Examples, SteadyCoarctationSendsItsInflowThroughNeumannOutlets) {
  const verify::SolvedBox solved = solve_example<box::Model>(
      "coarctation_steady", {"grid.spacing=0.8 mm", "inlets.ascending.flow=0.2 mL/s"});
  EXPECT_EQ(solved.summary().status, Status::converged);
  EXPECT_NEAR(solved.summary().openings[0].flow.mean, 0.2e-6, 0.004e-6);
  EXPECT_NEAR(solved.summary().mass_imbalance.value(), 0, 0.05);
}

TEST(Examples, CoarctationHasAChildsPressures) {
  const verify::SolvedVessel solved = solve_example<vessel::Model>(
      "coarctation", {"grid.spacing=1.2 mm", "time.cycles=2", "solver.precision=f32"});
  EXPECT_NEAR(solved.summary().openings[0].pressure.mean / 133.322, 88, 4);
  EXPECT_NEAR(solved.summary().mass_imbalance.value(), 0, 0.02);
  EXPECT_THAT(solved.summary().warnings, testing::Contains(HasSubstr("the grid is coarse")));
}

}  // namespace
}  // namespace bruit::test
