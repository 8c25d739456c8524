// Fast flows on coarse grids at a tilt, with nothing set in [solver].
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

using testing::HasSubstr;

// It is 6 mm wide and 48 mm long, with 12 cells across.
std::string pipe_along(const Vec3& direction, double reynolds) {
  const Vec3 end = unit(direction) * 48;
  return fmt::format(R"(
      geometry = {{ unit = "mm", tubes.pipe = {{ points = [[0, 0, 0], [{}, {}, {}]], radius = "3 mm" }} }}
      inlets.pipe_start.flow = "{} m^3/s"
      outlets.pipe_end.pressure = "0 Pa"
      grid.spacing = "0.5 mm"
      output = {{ fields = "none", report = false }})",
                     end.x, end.y, end.z, reynolds * viscosity / density * std::numbers::pi / 4 * 6e-3);
}

double poiseuille_drop(double reynolds) {
  return 32 * 8 * reynolds * viscosity * viscosity / density / 36e-6;
}

// Of all directions, this one has the most links that the wall and the inlet both cut.
TEST(DefaultMethod, AnInletAlongADiagonalGivesPoiseuillesDrop) {
  const Result result = Workspace().solve(pipe_along({1, 1, 0}, 450));
  EXPECT_NEAR(result.drop("pipe_end") / poiseuille_drop(450), 1, 0.05);
  // The ring of false shear at the inlet, if it were read, would make this 1.4 or more.
  EXPECT_LT(result.summary.number("/wall/tawss_pa/p99") / (poiseuille_drop(450) / 32), 1.2);
  EXPECT_EQ(result.summary.text("/solver/turbulence"), "none");
  EXPECT_EQ(result.summary.text("/solver/precision"), "f32");
}

// By Shah's correlation (1978), the apparent Fanning factor over 8 diameters at Re 450 is 30.5 over that.
TEST(DefaultMethod, APlugLosesWhatItsEntryFlowDoes) {
  const Result result = Workspace().solve(pipe_along({1, 2, 3}, 450), {"inlets.pipe_start.profile=plug"});
  EXPECT_NEAR(result.drop("pipe_end") / (poiseuille_drop(450) * 30.5 / 16), 1, 0.07);
}

// A sharp pulse in a wide vessel gets so short a step. Eddies along the wall would make the shear four times
// as high.
TEST(DefaultMethod, AVeryShortStepDrivesNoEddies) {
  const auto shear_at = [](const std::string& step) {
    const std::string pipe = R"(
        geometry = { unit = "cm", tubes.pipe = { points = [[0, 0, 0], [2, 3, 6]], radius = "2 cm" } }
        inlets.pipe_start.flow = "100 mL/s"
        outlets.pipe_end.pressure = "0 Pa"
        grid.spacing = "5 mm"
        time.duration = "2 s"
        output = { fields = "none", report = false })";
    return Workspace().solve(pipe, {"time.step=" + step}).summary.number("/wall/tawss_pa/mean");
  };
  EXPECT_NEAR(shear_at("125 us") / shear_at("1 ms"), 1, 0.06);
}

TEST(DefaultMethod, SinglePrecisionMovesNoFigure) {
  const auto solve = [](const std::string& precision) {
    return Workspace().solve(stenosis(18),
                             {"inlets.pipe_start.flow=4 mL/s", "solver.precision=" + precision});
  };
  const Result narrow = solve("f32");
  const Result wide = solve("f64");
  for (const char* figure :
       {"/pressure_drops/pipe_end/mean_pa", "/wall/tawss_pa/mean", "/wall/tawss_pa/p99"}) {
    EXPECT_NEAR(narrow.summary.number(figure) / wide.summary.number(figure), 1, 0.003) << figure;
  }
}

TEST(DefaultMethod, AFastLaminarFlowGetsTheGridThatItNeeds) {
  const Workspace work;
  const Result coarse = work.solve(pipe_along({1, 2, 3}, 1400), {"time.steps=4"});
  EXPECT_THAT(coarse.err, HasSubstr("coarse for so fast a laminar flow"));
  const Result chosen = work.solve(pipe_along({1, 2, 3}, 1400), {"time.steps=4", "grid={}"});
  const double cells = chosen.summary.number("/checks/cells_across_narrowest");
  EXPECT_LT(2 * 1400 / cells, 120);
  EXPECT_THAT(chosen.err, testing::Not(HasSubstr("coarse")));
}

// Its drop would be twice Poiseuille's.
TEST(DefaultMethod, AFastLaminarFlowFourCellsAcrossIsNoResult) {
  const Result result = Workspace().attempt(pipe_along({1, 2, 3}, 1400), {"grid.spacing=1.4 mm"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("a grid.spacing of 0.23 mm or less"));
}

TEST(DefaultMethod, ALesionTwoCellsAcrossIsNoResult) {
  const Result result =
      Workspace().attempt(stenosis(18), {"inlets.pipe_start.flow=1 mL/s", "grid.spacing=2.5 mm"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("a grid.spacing of 0.5 mm or less"));
}

// The flow speeds up into a throat at Re 1000, under a layer that is half a cell thick. With 40 cells across
// the throat, where the fit and the law of thin layers agree, the shear peaks at 19.4 Pa.
TEST(DefaultMethod, AThinLayerDoesNotDoubleTheShear) {
  const std::string text = R"(
      geometry.unit = "mm"
      geometry.tubes.pipe.points = [[-4, -8, -12], [-2.67, -5.35, -8.02], [0, 0, 0], [2.67, 5.35, 8.02], [3.2, 6.4, 9.6]]
      geometry.tubes.pipe.radius = ["5 mm", "5 mm", "2.5 mm", "5 mm", "5 mm"]
      inlets.pipe_start.flow = "14.82 mL/s"
      outlets.pipe_end.pressure = "0 Pa"
      grid.spacing = "0.625 mm"
      time.duration = "0.2 s")";
  EXPECT_NEAR(Workspace().solve(text).summary.number("/wall/tawss_pa/p99") / 19.4, 1, 0.2);
}

// A tapering bend at Re 1100, whose layers are about a cell thick on the ladder's first grids. Grids down to
// 0.18 mm converge to a mean shear of 3.74 Pa.
TEST(DefaultMethod, ThinLayersGetTheirMeanShearAndABarThatCoversIt) {
  const Result result = Workspace().solve(R"(
      geometry.unit = "mm"
      geometry.tubes.pipe.points = [[-4, -6, -12], [-2.857, -4.286, -8.571], [-1.429, -2.143, -4.286], [0, 0, 0],
        [2.403, 1.193, 5.602], [5.541, -0.689, 10.622], [8.571, -5.143, 13.714], [11.143, -10.286, 15.429]]
      geometry.tubes.pipe.radius = ["6.5 mm", "6.5 mm", "5.7 mm", "5 mm", "4.791 mm", "4.581 mm", "4.372 mm", "4.4 mm"]
      inlets.pipe_start.flow = "30 mL/s"
      outlets.pipe_end.pressure = "0 Pa"
      output = { fields = "none", report = false }
      grid.tolerance = 0.25)");
  const double shear = result.summary.number("/wall/tawss_pa/mean");
  EXPECT_NEAR(shear / 3.74, 1, 0.03);
  EXPECT_NEAR(shear, 3.74, result.summary.number("/uncertainty/wall/tawss_pa/mean"));
  // The grids agree within 1%, which on so coarse a grid says little.
  EXPECT_GT(result.summary.number("/uncertainty/wall/tawss_pa/mean") / shear, 0.06);
}

// A flow at Re 1000 into a smooth throat. With 24 cells across it, the pressure there is 363 Pa under the
// inlet's, whether walls may slip or not. With 8 and no slip it was 470.
TEST(DefaultMethod, ACoarseThroatIsNotNarrowedByItsGrid) {
  std::vector<std::string> points;
  std::vector<std::string> radii;
  for (int k = -21; k <= 21; ++k) {
    const Vec3 point = unit({1, 2, 3}) * (std::abs(k) > 20 ? k / 21.0 * 20 : k / 2.0);
    points.push_back(fmt::format("[{}, {}, {}]", point.x, point.y, point.z));
    radii.push_back(
        fmt::format("'{} mm'", 3.75 - 1.25 * std::cos(std::numbers::pi * std::min(std::abs(k), 20) / 20)));
  }
  const Result result = Workspace().solve(fmt::format(R"(
      geometry = {{ unit = "mm", tubes.pipe = {{ points = [{}], radius = [{}], curve = "straight" }} }}
      inlets.pipe_start.flow = "14.82 mL/s"
      outlets.pipe_end.pressure = "0 Pa"
      sections.throat.at = [0, 0, 0]
      drops.in = {{ from = "pipe_start", to = "throat" }}
      grid.spacing = "0.625 mm"
      time.duration = "0.4 s")",
                                                      fmt::join(points, ", "), fmt::join(radii, ", ")));
  EXPECT_NEAR(result.summary.number("/drops/in/mean_pa") / 363, 1, 0.15);
}

using RealAorta = WithData;

// Walls that outran their nodes would keep a swirl going behind the throat, and double the shear. The finest
// grid of docs/validation.md has 4.15 Pa.
TEST_F(RealAorta, SlippingWallsKeepNoFlowGoing) {
  const Workspace work;
  std::filesystem::create_symlink(data / "vessels/coa_bpm120", work.path() / "coa_bpm120");
  const Result result =
      work.solve(contents(std::filesystem::path(BRUIT_STORED) / "../../validation/vessels/coa_bpm120.toml"),
                 {"grid.spacing=0.8 mm", "time.cycles=1", "output.report=false"});
  EXPECT_NEAR(result.summary.number("/wall/tawss_pa/mean") / 4.15, 1, 0.25);
  EXPECT_LT(result.summary.number("/checks/peak_mach"), 0.2);
}

// The blood goes back and forth by a little more than the pipe's length, so all of it leaves and returns.
TEST(DefaultMethod, OpeningsDoNotReshapeAFlowThatReturns) {
  const Result result = Workspace().solve(fmt::format(R"(
      geometry = {{ unit = "mm", tubes.pipe = {{ points = [[0, 0, 0], [5.35, 10.69, 16.04]], radius = "5 mm" }} }}
      inlets.pipe_start = {{ flow = {}, profile = "womersley" }}
      outlets.pipe_end.pressure = "0 Pa"
      grid.spacing = "0.7 mm"
      time.cycles = 3)",
                                                      sine_flow(0, 6, 1)));
  EXPECT_GT(result.summary.number("/wall/osi/mean"), 0.49);
  EXPECT_LT(result.summary.number("/wall/tawss_pa/p99") / result.summary.number("/wall/tawss_pa/mean"), 1.1);
}

}  // namespace
}  // namespace bruit::test
