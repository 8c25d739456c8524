// Users' shapes that have been misread, each with its right result.
#include <numbers>

#include "support/meshes.hpp"
#include "support/program.hpp"

namespace bruit::test {
namespace {

using testing::HasSubstr;

std::string shape_file(const std::string& name) {
  return std::string(BRUIT_FAULTS) + "/shapes/" + name;
}

JsonFile inspected(const std::vector<std::string>& files) {
  std::vector<std::string> arguments = {"inspect", "--unit", "mm", "--json"};
  std::ranges::transform(files, std::back_inserter(arguments), shape_file);
  const Outcome outcome = Workspace().bruit(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return JsonFile(outcome.out);
}

// In mm, of circles with the same areas.
void expect_diameters(const JsonFile& json, const std::vector<double>& diameters) {
  for (std::size_t k = 0; k < diameters.size(); ++k) {
    const double area = json.number(fmt::format("/openings/{}/area_m2", k));
    EXPECT_NEAR(2e3 * std::sqrt(area / std::numbers::pi) / diameters[k], 1, 0.01) << k;
  }
  EXPECT_FALSE(json.has(fmt::format("/openings/{}/name", diameters.size())));
  EXPECT_FALSE(json.has("/warnings/0"));
}

Result shape_run(const std::string& folder, const std::string& surface,
                 std::vector<std::string> overrides = {}) {
  overrides.push_back(fmt::format("geometry.surface={}", shape_file(folder + '/' + surface)));
  return Workspace().attempt(contents(shape_file(folder + "/case.toml")), overrides);
}

// Of blood in a pipe of 2 mm radius with 24 sides, in Pa.
double bore_drop(double length) {
  return 8 * std::numbers::pi * 4e-3 * length * 0.5e-6 / std::pow(polygon_area(2e-3, 24), 2);
}

TEST(Shapes, OpeningsThatAreNotATubesEndAreFound) {
  expect_diameters(inspected({"clipped-chamber/chamber.stl"}), {22, 10});
  const JsonFile catheter = inspected({"catheter/catheter.stl"});
  expect_diameters(catheter, {4, 2 * std::sqrt(4 - 0.49)});
  EXPECT_NEAR(catheter.number("/openings/1/centre_m/2"), 0, 1e-9);
  EXPECT_FALSE(catheter.has("/closed_ends/0/name"));
}

TEST(Shapes, ACapThatIsSplitBetweenFacesIsOneOpening) {
  const JsonFile json = inspected({"split-cap/cap_stray.vtp"});
  expect_diameters(json, {4, 4});
  EXPECT_EQ(json.text("/openings/0/name"), "cap_in");
  EXPECT_EQ(json.text("/openings/1/name"), "cap_out");
}

TEST(Shapes, AStrutInTheWallIsAnObstacle) {
  const JsonFile json = inspected({"stent/vessel.stl", "stent/strut.stl"});
  expect_diameters(json, {4, 4});
  // A ring of eight sides and 0.2 mm, of which a part 0.1 mm deep is in the wall.
  const double strut = 2 * std::numbers::pi * 1.86 * 0.8 * polygon_area(0.2, 8);
  EXPECT_NEAR((20 * polygon_area(2, 24) - 1e9 * json.number("/volume_m3")) / strut, 1, 0.05);
}

TEST(Shapes, TheFlowPassesThroughTheBoreOfAWallWithThickness) {
  const Result hollow = shape_run("hollow-shell", "hollow.stl", {"grid.spacing=0.33 mm"});
  ASSERT_EQ(hollow.status, 0) << hollow.err;
  EXPECT_NEAR(hollow.drop("out") / bore_drop(0.02), 1, 0.03);
  expect_diameters(inspected({"thick-wall/thick.stl"}), {4, 4});
  const Result cut = shape_run("thick-wall", "thick.stl", {"grid.spacing=0.33 mm"});
  ASSERT_EQ(cut.status, 0) << cut.err;
  EXPECT_NEAR(cut.drop("out") / bore_drop(0.016), 1, 0.03);
}

TEST(Shapes, ASurfaceThatPassesThroughItselfIsRefused) {
  const Result run = shape_run("self-crossing", "loop.stl");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::ContainsRegex("through itself in 1 place at \\(-?0\\.[0-9]*, 0, 0\\)"));
}

TEST(Shapes, ALumenWithoutAnInletIsInNoFigure) {
  const Result run = shape_run("lumen-without-inlet", "two.stl");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_NEAR(run.summary.number("/wall/tawss_pa/mean"), 0.32, 0.015);
  EXPECT_FALSE(run.summary.has("/pressure_drops/opening_3/mean_pa"));
  EXPECT_THAT(run.summary.text("/notes/0"), HasSubstr("gives no inlet"));

  const Result named = shape_run("lumen-without-inlet", "two.stl", {"outlets.opening_3.pressure=5 Pa"});
  EXPECT_EQ(named.status, 2);
  EXPECT_THAT(named.err, HasSubstr("a separate lumen that has no inlet"));
}

// The case that `init` writes, as a run reads it.
Result started(const std::string& file) {
  const Workspace work;
  return work.solve(work.bruit({"init", shape_file(file), "--unit", "mm"}).out,
                    {"grid.spacing=0.5 mm", "time.steps=4"});
}

TEST(Shapes, InitOpensABlindTrunkAndMakesItTheInlet) {
  const Result run = started("twig-as-inlet/tree.stl");
  EXPECT_THAT(run.out, HasSubstr("Pressure drop from end_1"));
  EXPECT_TRUE(run.summary.has("/pressure_drops/opening_1/mean_pa") &&
              run.summary.has("/pressure_drops/opening_2/mean_pa"));
}

TEST(Shapes, InitKeepsAnArteryThatNeedsACut) {
  const Result run = started("blind-inlet/two.nii.gz");
  for (const std::string name : {"opening_1", "opening_2", "opening_3", "end_1"}) {
    EXPECT_TRUE(run.summary.has("/openings/" + name + "/flow_m3_s/mean")) << name;
  }
}

// With the ratio k of the radii, the drop is Poiseuille's over 1 - k^4 + (1 - k^2)^2 / ln k.
TEST(Shapes, TheFlowRoundACatheterHasTheDropOfAnAnnulus) {
  const Workspace work;
  work.write("ring.stl", binary_stl(lathed({{0.6, 0}, {2, 0}, {2, 12}, {0.6, 12}, {0.6, 0}}, 96).mesh));
  const Result run = work.solve(R"(geometry = { surface = "ring.stl", unit = "mm", core = "obstacle" }
    inlets.opening_1.flow = "0.2 mL/s"
    outlets.opening_2.pressure = "0 Pa")");
  const double pipe = 8 * 4e-3 * 0.012 * 0.2e-6 / (std::numbers::pi * 16e-12);
  const double drop = pipe / (1 - std::pow(0.3, 4) + std::pow(1 - 0.09, 2) / std::log(0.3));
  EXPECT_NEAR(run.drop("opening_2") / drop, 1, 0.05);
  EXPECT_NEAR(run.summary.number("/wall/tawss_pa/mean") / (drop * 1.4e-3 / (2 * 0.012)), 1, 0.05);
}

}  // namespace
}  // namespace bruit::test
