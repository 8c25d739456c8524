// `bruit inspect`.
#include <numbers>

#include "geometry/tube_shape.hpp"
#include "support/meshes.hpp"
#include "support/program.hpp"
#include "support/small_cases.hpp"

namespace bruit::test {
namespace {

using std::numbers::pi;

TEST(Inspect, PrintsTheOpeningsAsJsonInSi) {
  const Workspace work;
  work.write("pipe.stl", binary_stl(pipe_surface({1, 2, 3}, {1, 2, 8}, 0.5, 256, 4, false).mesh));
  const Outcome outcome = work.bruit({"inspect", "pipe.stl", "--unit", "cm", "--json"});
  ASSERT_EQ(outcome.status, 0);
  const JsonFile json(outcome.out);
  EXPECT_NEAR(json.number("/volume_m3") / (pi * 25e-6 * 0.05), 1, 1e-3);
  EXPECT_EQ(json.text("/openings/1/name"), "opening_2");
  EXPECT_NEAR(json.number("/openings/0/centre_m/2"), 0.03, 1e-8);
  EXPECT_NEAR(json.number("/openings/0/normal/2"), -1, 1e-8);
  EXPECT_NEAR(json.number("/openings/1/area_m2") / (pi * 25e-6), 1, 1e-3);
  EXPECT_FALSE(json.has("/openings/2/name"));
  EXPECT_FALSE(json.has("/warnings/0"));
}

TEST(Inspect, AHarmlessRepairIsANoteThatLeavesARunsVerdictGreen) {
  const Workspace work;
  geometry::Mesh mesh = pipe_surface({}, {0, 0, 8}, 2, 32, 4, false).mesh;
  for (int k = 0; k < 20; ++k) {
    mesh.triangles.push_back(mesh.triangles[k]);
  }
  work.write("pipe.stl", binary_stl(mesh));
  const JsonFile json(work.bruit({"inspect", "pipe.stl", "--unit", "mm", "--json"}).out);
  EXPECT_FALSE(json.has("/warnings/0"));
  EXPECT_THAT(json.text("/notes/0"), testing::MatchesRegex("Dropped 20 .* and 17 more."));

  const Result run = work.solve(R"(geometry = { surface = "pipe.stl", unit = "mm" }
    grid.spacing = "0.35 mm"
    inlets.opening_1.flow = "0.2 mL/s"
    outlets.opening_2.pressure = "0 Pa")");
  EXPECT_FALSE(run.summary.has("/warnings/0"));
  EXPECT_EQ(run.summary.text("/notes/0"), json.text("/notes/0"));
}

TEST(Inspect, AClosedEndIsALostOutletUnlessItIsWiderThanAllOpenings) {
  for (const auto& [radius, list] : {std::pair<double, std::string>(2.5, "/warnings/0"), {5, "/notes/0"}}) {
    const Workspace work;
    // A tube's end is round and closed if it lies in another tube.
    const geometry::TubeShape shape({{"trunk", {{0, 0, -20}, {0, 0, 20}}, {4, 4}},
                                     {"neck", {{}, {10, 0, 0}}, {2.4, 2.4}},
                                     {"blind", {{10, 0, 0}, {28, 0, 0}}, {radius, radius}},
                                     {"tip", {{26, 0, 0}, {28, 0, 0}}, {2.4, 2.4}}});
    work.write("blind.stl", binary_stl(shape.mesh()));
    const JsonFile json(work.bruit({"inspect", "blind.stl", "--unit", "mm", "--json"}).out);
    EXPECT_THAT(json.text(list), testing::HasSubstr("1 closed end")) << radius;
  }
}

TEST(Inspect, ViewsACasesTubesUnderTheCasesName) {
  const Workspace work;
  work.write("drawn.toml", fork());
  const Outcome outcome = work.bruit({"inspect", "drawn.toml", "--view", "view.html"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string page = contents(work.path() / "view.html");
  EXPECT_NE(page.find("<h1>drawn.toml</h1>"), std::string::npos);
  EXPECT_NE(page.find("It has 3 openings."), std::string::npos);
  const JsonFile json(work.bruit({"inspect", "drawn.toml", "--json"}).out);
  const std::map<std::string, double> radii = {{"trunk", 2.2e-3}, {"left", 2e-3}, {"right", 1.6e-3}};
  for (int k = 0; k < 3; ++k) {
    const double radius = radii.at(json.text(fmt::format("/openings/{}/name", k)));
    EXPECT_NEAR(json.number(fmt::format("/openings/{}/area_m2", k)) / (pi * radius * radius), 1, 1e-3);
  }
}

}  // namespace
}  // namespace bruit::test
