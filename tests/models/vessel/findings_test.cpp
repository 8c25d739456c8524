// Wall shear, sections and streamlines, against exact solutions.
#include <gmock/gmock.h>

#include <numbers>

#include "support/in_process.hpp"
#include "support/meshes.hpp"
#include "support/program.hpp"
#include "support/small_cases.hpp"
#include "support/vessel_checks.hpp"

namespace bruit::test {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr double blood_viscosity = 0.004;
const Vec3 pipe_axis = unit({1, 2, 3});

double poiseuille_shear(double flow, double radius) {
  return 4 * blood_viscosity * flow / (pi * radius * radius * radius);
}

std::string point(const Vec3& at) {
  return fmt::format("[{}, {}, {}]", at.x, at.y, at.z);
}

// Open at the origin and at `to`, with 0.1 mL/s going through.
std::string surface_case(const Scratch& folder, const geometry::Surface& surface, const Vec3& to,
                         double spacing) {
  return fmt::format(R"(geometry = {{ surface = "{}", unit = "mm" }}
grid.spacing = "{} mm"
inlets.in = {{ at = [0, 0, 0], flow = "0.1 mL/s" }}
outlets.out = {{ at = {}, pressure = "80 mmHg" }}
)",
                     folder.write("vessel.stl", binary_stl(surface.mesh)).string(), spacing, point(to));
}

// As a drawing program saves it, with each triangle as long as the pipe.
TEST(Findings, ATiltedPipeHasPoiseuillesShearSectionsAndStreamlines) {
  const double radius = 2e-3;
  const Scratch folder;
  const verify::SolvedVessel pipe = solve_vessel(
      surface_case(folder, pipe_surface({}, pipe_axis * 10, 2, 96, 1, false), pipe_axis * 10, 0.2) +
      fmt::format("sections.a.at = {}\nsections.b = {{ at = {}, normal = [0, 0, -2] }}\n"
                  "drops.ab = {{ from = 'a', to = 'b' }}\ndrops.back = {{ from = 'a', to = 'in' }}",
                  point(pipe_axis * 3 + perpendicular(pipe_axis)), point(pipe_axis * 7)));
  const vessel::Findings& found = *pipe.model.findings();
  const double shear = poiseuille_shear(1e-7, radius);
  const double slope = 2 * shear / radius;
  EXPECT_THAT(pipe.summary().warnings, testing::IsEmpty());

  verify::RelativeError error;
  for (std::size_t k = 0; k < found.wall.shear.size(); ++k) {
    const double along = dot(found.wall.mesh.points[k], pipe_axis);
    ASSERT_NEAR(along, 5e-3, 5.001e-3) << "an extension shows";
    ASSERT_EQ(found.wall.osi[k], 0);
    ASSERT_NEAR(found.wall.rrt[k] * found.wall.tawss[k], 1, 1e-6);
    ASSERT_NEAR(found.wall.rrt[k] * norm(found.wall.mean_shear[k]), 1, 1e-9);
    ASSERT_NEAR(norm(found.wall.shear[k]) / found.wall.tawss[k], 1, 1e-6);
    ASSERT_NEAR(found.wall.mean_pressure[k],
                pipe.summary().openings[1].pressure.mean + slope * (10e-3 - along), 0.1 * slope * 10e-3);
    error.add(found.wall.shear[k], pipe_axis * shear);
  }
  EXPECT_GT(found.wall.shear.size(), 500);
  EXPECT_LT(error.value(), 0.03);
  const vessel::Summary::Wall wall = pipe.summary().wall.value();
  EXPECT_NEAR(wall.area / (2 * pi * radius * 10e-3), 1, 1e-3);
  EXPECT_NEAR(wall.mean_tawss / shear, 1, 0.02);
  EXPECT_NEAR(wall.mean_tawss * wall.area / (pipe.summary().drops[0].mean * pi * radius * radius), 1, 0.02);

  const std::vector<vessel::Summary::Section>& sections = pipe.summary().sections;
  EXPECT_NEAR(sections[0].area / (pi * radius * radius), 1, 0.005);
  EXPECT_NEAR(sections[1].area / (pi * radius * radius), 1 / pipe_axis.z, 0.002);
  EXPECT_NEAR(sections[0].flow.mean, 1e-7, 5e-10);
  EXPECT_NEAR(sections[1].flow.mean, -1e-7, 5e-10);
  const vessel::Summary::Drop drop = pipe.summary().named_drops[0];
  EXPECT_NEAR(drop.mean / (slope * dot(sections[1].centre - sections[0].centre, pipe_axis)), 1, 0.02);
  EXPECT_DOUBLE_EQ(drop.ffr.value(), sections[1].pressure.mean / sections[0].pressure.mean);
  EXPECT_DOUBLE_EQ(pipe.summary().named_drops[1].mean,
                   sections[0].pressure.mean - pipe.summary().openings[0].pressure.mean);

  const vessel::Path path = found.paths.at(0);
  EXPECT_GE(path.sections.size(), 6);
  for (std::size_t k = 0; k < path.sections.size(); ++k) {
    const vessel::Section& section = found.sections[path.sections[k]];
    EXPECT_NEAR(path.distances[k], dot(section.centre, pipe_axis), 1e-5);
    EXPECT_NEAR(section.area / (pi * radius * radius), 1, 0.01);
    EXPECT_NEAR(section.flow.values.back(), 1e-7, 5e-10);
  }

  EXPECT_GT(found.streamlines.size(), 190);
  int in_core = 0;
  for (const lattice::Streamline& line : found.streamlines) {
    const auto off_axis = [](const Vec3& at) { return norm(cross(at, pipe_axis)); };
    const double start = off_axis(line.points.at(0));
    ASSERT_LT(start, radius);
    if (start < 0.8 * radius) {
      ++in_core;
      EXPECT_NEAR(off_axis(line.points.back()), start, 0.03 * radius);
      EXPECT_NEAR(dot(line.points.back(), pipe_axis), 9.75e-3, 0.35e-3);
      EXPECT_NEAR(line.speeds[10] * pi * radius * radius / 2e-7, 1 - std::pow(start / radius, 2), 0.04);
    }
  }
  EXPECT_GT(in_core, 100);
}

TEST(Findings, FlippedAndShuffledTrianglesGiveTheSameShear) {
  const Scratch folder;
  const geometry::Surface pipe = pipe_surface({}, pipe_axis * 6, 2, 48, 24, false);
  const auto shears = [&](const geometry::Surface& surface) {
    const verify::SolvedVessel solved =
        solve_vessel(surface_case(folder, surface, pipe_axis * 6, 0.4), {"time.steps=300"});
    const lattice::WallValues& wall = solved.model.findings()->wall;
    std::map<std::array<double, 3>, Vec3> by_place;
    for (std::size_t k = 0; k < wall.shear.size(); ++k) {
      by_place[{wall.mesh.points[k].x, wall.mesh.points[k].y, wall.mesh.points[k].z}] = wall.shear[k];
    }
    return by_place;
  };
  const auto wanted = shears(pipe);
  EXPECT_EQ(wanted.size(), pipe.mesh.points.size()) << "the wall is the user's own surface";
  for (const double flipped : {1.0, 0.3}) {
    const auto found = shears(scrambled(pipe, flipped));
    ASSERT_EQ(found.size(), wanted.size());
    for (const auto& [place, shear] : found) {
      ASSERT_LT(norm(shear - wanted.at(place)), 1e-4 * norm(shear));
      ASSERT_GT(dot(shear, pipe_axis), 0);
    }
  }
}

TEST(Findings, ASineHasTheIndicesOfItsDefinitions) {
  const double radius = 2e-3;
  const double period = 0.4;
  const verify::SolvedVessel pipe = solve_vessel(
      short_pipe() +
          "outlets.pipe_end.pressure = '0 Pa'\ninlets.pipe_start = { profile = 'womersley', flow = " +
          sine_flow(0, 0.1, period) + " }",
      {"grid.spacing=0.25 mm", "time.cycles=3"});
  const std::complex<double> z =
      std::polar(radius * std::sqrt(2 * pi / period * 1060 / blood_viscosity), 0.75 * pi);
  const std::complex<double> j1 = verify::bessel_j(1, z);
  const double amplitude =
      poiseuille_shear(1e-7, radius) / 4 * std::abs(z * z * j1 / (z * verify::bessel_j(0, z) - 2.0 * j1));
  EXPECT_NEAR(pipe.summary().wall->mean_tawss / (2 * amplitude / pi), 1, 0.04);
  EXPECT_NEAR(pipe.summary().wall->mean_osi, 0.5, 0.01);
  EXPECT_FALSE(pipe.summary().drops[0].ffr) << "pressures here are not physiological";
  const lattice::WallValues& wall = pipe.model.findings()->wall;
  ASSERT_FALSE(wall.osi.empty());
  for (std::size_t k = 0; k < wall.osi.size(); ++k) {
    ASSERT_TRUE(wall.osi[k] > 0.45 && wall.osi[k] <= 0.5 && wall.rrt[k] > 0 && std::isfinite(wall.rrt[k]));
  }
  EXPECT_NEAR(std::fmod(pipe.model.findings()->streamlines_time, period), period / 4, period / 50);
}

TEST(Findings, FluidAtRestHasNoShearAndNoNaN) {
  const verify::SolvedVessel pipe =
      solve_vessel(steady_pipe(), {"inlets.pipe_start.flow=0 mL/s", "time.steps=20"});
  EXPECT_EQ(pipe.summary().wall->p99_tawss, 0);
  EXPECT_EQ(pipe.summary().wall->mean_osi, 0);
  const lattice::WallValues& wall = pipe.model.findings()->wall;
  ASSERT_FALSE(wall.rrt.empty());
  for (std::size_t k = 0; k < wall.rrt.size(); ++k) {
    ASSERT_TRUE(wall.tawss.at(k) == 0 && std::isfinite(wall.rrt[k])) << k;
  }
}

TEST(Findings, TheShearOfAThinningFluidBalancesItsDrop) {
  const verify::SolvedVessel pipe = solve_vessel(steady_pipe() + R"(sections.a.at = [0, 0, 3]
sections.b.at = [0, 0, 5]
drops.ab = { from = "a", to = "b" }
fluid.carreau_yasuda = { zero_shear = "56 cP", infinite_shear = "3.5 cP", time = "3.3 s", power = 0.36 }
)",
                                                 {"grid.spacing=0.25 mm"});
  const lattice::WallValues& wall = pipe.model.findings()->wall;
  int in_middle = 0;
  for (std::size_t k = 0; k < wall.shear.size(); ++k) {
    if (std::abs(wall.mesh.points[k].z - 4e-3) < 2e-4) {
      ++in_middle;
      ASSERT_NEAR(wall.shear[k].z / (pipe.summary().named_drops[0].mean / 2), 1, 0.04);
    }
  }
  EXPECT_GT(in_middle, 0);
}

TEST(Findings, AFlapKeepsEachLumensShearApart) {
  const verify::SolvedVessel pair = solve_vessel(R"(grid.spacing = "0.4 mm"
geometry.unit = "mm"
geometry.tubes.fast = { points = [[0, 0, 0], [0, 0, 8]], radius = "2 mm" }
geometry.tubes.slow = { points = [[4.16, 0, 0], [4.16, 0, 8]], radius = "2 mm" }
inlets = { fast_start.flow = "0.1 mL/s", slow_start.flow = "0.01 mL/s" }
outlets = { fast_end.pressure = "0 Pa", slow_end.pressure = "0 Pa" }
)");
  const vessel::Findings& found = *pair.model.findings();
  std::array<int, 2> in_lumen = {};
  for (std::size_t k = 0; k < found.wall.tawss.size(); ++k) {
    if (const Vec3 at = found.wall.mesh.points[k]; std::abs(at.z - 4e-3) < 1e-3) {
      ++in_lumen[at.x < 2.08e-3 ? 0 : 1];
      ASSERT_NEAR(found.wall.tawss[k] / poiseuille_shear(at.x < 2.08e-3 ? 1e-7 : 1e-8, 2e-3), 1, 0.1);
    }
  }
  EXPECT_THAT(in_lumen, testing::Each(testing::Gt(0)));
  ASSERT_EQ(found.paths.size(), 2);
  ASSERT_FALSE(found.paths[1].sections.empty());
  for (const int section : found.paths[1].sections) {
    EXPECT_NEAR(found.sections[section].flow.values.back(), 1e-8, 2e-10);
  }
}

TEST(Findings, TheThroatOfAStenosisIsFoundAndItsThinLayerIsWarnedOf) {
  const std::string stenosis = R"(grid.spacing = "0.4 mm"
geometry.unit = "mm"
geometry.tubes.pipe.points = [[0, 0, 0], [0, 0, 4], [0, 0, 7], [0, 0, 10], [0, 0, 20]]
geometry.tubes.pipe.radius = ["3 mm", "3 mm", "2 mm", "3 mm", "3 mm"]
inlets.pipe_start.flow = "8 mL/s"
outlets.pipe_end.pressure = "0 Pa"
time.steps = 1500
)";
  const vessel::Summary fast = solve_vessel(stenosis).summary();
  EXPECT_NEAR(fast.narrowest.at(0).area / (pi * 4e-6), 1, 0.02);
  EXPECT_NEAR(fast.narrowest[0].distance, 7e-3, 4e-4);
  EXPECT_THAT(fast.warnings, Contains(HasSubstr("boundary layer is not resolved")));
  EXPECT_THAT(solve_vessel(stenosis, {"inlets.pipe_start.flow=0.05 mL/s"}).summary().warnings,
              Not(Contains(HasSubstr("boundary layer"))));
}

TEST(Findings, PathsRunFromEachInletToEachOutlet) {
  const verify::SolvedVessel joined =
      solve_vessel(fork() + R"(inlets = { left.flow = "0.2 mL/s", right.flow = "0.1 mL/s" }
outlets.trunk.pressure = "0 Pa"
output.section_spacing = "1 mm"
)");
  const vessel::Findings& found = *joined.model.findings();
  ASSERT_EQ(found.paths.size(), 2);
  for (const vessel::Path& path : found.paths) {
    const auto flow = [&](std::size_t k) { return found.sections[path.sections.at(k)].flow.values.back(); };
    EXPECT_NEAR(flow(1) / (path.inlet == "left" ? 2e-7 : 1e-7), 1, 0.03);
    EXPECT_NEAR(flow(path.sections.size() - 2) / 3e-7, 1, 0.03);
    for (std::size_t k = 1; k < path.distances.size(); ++k) {
      EXPECT_LE(path.distances[k - 1], path.distances[k]);
    }
    EXPECT_NEAR(path.distances.back(), 13.5e-3, 1e-3);
  }
}

TEST(Findings, BadSectionsAndDropsAreRefusedBeforeAnyWork) {
  const Workspace workspace;
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"sections.a.at = [3, 0, 4]", "sections.a: (3, 0, 4) mm is not in the fluid"},
           {"sections.a.at = [0, 0, 9]", "is not in the fluid"},
           {"sections.a = { at = [0, 0, 4], normal = [1, 0, 0] }", "runs into an opening"},
           {"sections.a = { at = [0, 0, 4], normal = [0, 0, 0] }", "has no direction"},
           {"sections.a.at = [0, 0, 0.3]", "within two cells of an inlet"},
           {"sections.pipe_end.at = [0, 0, 4]", "an opening has this name"},
           {"drops.d = { from = 'pipe_strat', to = 'pipe_end' }", "did you mean \"pipe_start\""},
           {"output.section_spacing = '1 um'", "use 0.5 mm or more"}}) {
    const Result result = workspace.attempt(steady_pipe() + keys);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, AllOf(HasSubstr("case.toml:6"), HasSubstr(message)));
    EXPECT_FALSE(std::filesystem::exists(result.folder));
  }
}

TEST(Findings, TheirFilesAreWrittenOnlyWhenAskedFor) {
  const Workspace workspace;
  const std::vector<std::string> names = {"wall.vtp", "streamlines.vtp", "sections.csv",
                                          "paths/pipe_start_to_pipe_end.csv"};
  const Result all = workspace.solve(steady_pipe() + "sections.a.at = [0, 0, 4]");
  EXPECT_NEAR(all.summary.number("/wall/tawss_pa/mean") / poiseuille_shear(2e-7, 2e-3), 1, 0.06);
  EXPECT_NEAR(all.summary.number("/sections/a/flow_m3_s/mean"), 2e-7, 2e-9);
  for (const std::string& name : names) {
    EXPECT_TRUE(std::filesystem::exists(all.folder / name)) << name;
  }
  const Result none =
      workspace.solve(steady_pipe() + "output = { wall = false, paths = false, streamlines = 0 }");
  EXPECT_FALSE(none.summary.has("/wall/osi/mean"));
  EXPECT_EQ(none.drop("pipe_end"), all.drop("pipe_end"));
  for (const std::string& name : names) {
    EXPECT_FALSE(std::filesystem::exists(none.folder / name)) << name;
  }
}

TEST(Findings, ThoseAskedForOnlyOnResumingSayThatTheyCoverTooLittle) {
  const Workspace workspace;
  const std::string pulse = short_pipe() + "outlets.pipe_end.pressure = '0 Pa'\ninlets.pipe_start.flow = " +
                            sine_flow(0.1, 0.1, 0.2);
  workspace.solve(pulse, {"time.duration=0.5 s", "output.wall=false"});
  EXPECT_THAT(workspace.solve(pulse, {"time.duration=0.6 s"}, Launch().resumed()).err,
              HasSubstr("cover too little"));
  EXPECT_THAT(workspace.solve(pulse, {"time.duration=0.8 s"}, Launch().resumed()).err,
              Not(HasSubstr("cover too little")));
}

}  // namespace
}  // namespace bruit::test
