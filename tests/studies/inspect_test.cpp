// `bruit inspect`.
#include <numbers>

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
