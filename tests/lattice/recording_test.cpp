// Probes, lines and means.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lbm/measure/interpolation.hpp"
#include "support/couette.hpp"
#include "support/in_process.hpp"
#include "support/program.hpp"

namespace bruit::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Both are of the velocity along x.
Series at_probe(const verify::SolvedBox& solved) {
  return {solved.model.probes().times(), lattice::component_of(solved.model.probes().history(0), 0)};
}

Series mean_across(const verify::SolvedBox& solved) {
  EXPECT_EQ(solved.model.lines().back().file_name(), "lines/across.mean.csv");
  return solved.along("across", 1, 0);
}

// Far from its walls, the fluid moves at a sin(w t) / w.
TEST(Recording, ProbesAndMeansFollowAnOscillatingFlow) {
  const verify::SolvedBox solved = solve_example<box::Model>(
      "channel_forced",
      {"force.period=0.1 s", "time.cycles=6", "output.average_from=0.425 s", "probes.middle.at=[0.5, 0.5]"});
  const double amplitude = 0.8 * 0.1 / (2 * std::numbers::pi);
  const Series probe = at_probe(solved);
  EXPECT_NEAR(probe.at(0.525), amplitude, 0.02 * amplitude);
  EXPECT_NEAR(probe.at(0.575), -amplitude, 0.02 * amplitude);
  EXPECT_NEAR(mean_across(solved).at(0.5), probe.over({0.425, 0.525}).mean, 1e-3 * amplitude);
}

TEST(Recording, MeansCoverWholeCycles) {
  const auto mean = [](const std::string& length) {
    const verify::SolvedBox solved = solve_example<box::Model>(
        "channel_forced", {"force.period=0.1 s", "grid.spacing=0.1 m", "output.average_from=0.425 s",
                           "probes.middle.at=[0.5, 0.5]", length});
    // The start leaves a slow drift, which is all that a whole cycle holds.
    return mean_across(solved).at(0.5) - at_probe(solved).over({0.425, 0.525}).mean;
  };
  const double amplitude = 0.8 * 0.1 / (2 * std::numbers::pi);
  for (const std::string length : {"time.cycles=6", "time.duration=0.665 s", "output.checkpoints=none"}) {
    EXPECT_NEAR(mean(length), 0, 0.002 * amplitude) << length;
  }
  EXPECT_THAT(refusal([&] { mean("time.cycles=5"); }), HasSubstr("whole cycles"));
}

// The plate leaves the fluid under it at rest, with a straight profile above.
TEST(Recording, LinesAndProbesDoNotReadThroughAPlate) {
  for (const auto& [low, high] : {std::pair(4.8, 5.2), {4.6, 4.9}, {4.8, 5.8}, {4.4, 5.6}}) {
    const std::string plate = fmt::format("obstacles.plate.block={{from=[-1, {}], to=[5, {}]}}", low, high);
    SCOPED_TRACE(plate);
    const Series line = solve_box(couette, {plate, "lines.across.points=101"}).along("across", 1, 0);
    ASSERT_EQ(line.times.size(), 101);
    for (std::size_t k = 0; k < line.times.size(); ++k) {
      const double y = line.times[k];
      if (y > low + 0.01 && y < high - 0.01) {
        EXPECT_TRUE(std::isnan(line.values[k])) << y;
      } else {
        EXPECT_NEAR(line.values[k], 0.5 * std::max(0.0, (y - high) / (10 - high)), 1e-4) << y;
      }
    }
    const std::string probe = fmt::format("probes.p.at=[1, {}]", (low + high) / 2);
    EXPECT_THAT(refusal([&] { solve_box(couette, {plate, probe}); }), HasSubstr("not in the fluid"));
  }
}

TEST(Recording, PointsOnACurvedWallAreInTheFluidAndThoseBehindItAreNot) {
  const verify::SolvedBox solved = solve_box(R"(
    geometry.box = [12, 12, 12]
    geometry.unit = "m"
    fluid = { density = "2 kg/m^3", viscosity = "3 Pa*s" }
    force.acceleration = ["0.001 m/s^2", "0 m/s^2", "0 m/s^2"]
    obstacles.ball.sphere = { centre = [6, 6.2, 6.1], radius = "3.3 m" }
    geometry.tubes.pipe = { points = [[0, 6, 6], [12, 6, 6]], radius = "5.7 m" }
    grid.spacing = "1 m"
    time.steps = 4)");
  const auto is_fluid = [&](const Vec3& point) {
    return lbm::interpolation_at(solved.model.on_grid().voxels(), point,
                                 [](const geometry::Cut&) { return Vec3{}; })
        .has_value();
  };
  for (int k = 0; k < 2000; ++k) {
    const Vec3 radial = {0, std::cos(k), std::sin(k)};
    const Vec3 normal = unit(radial + Vec3{std::tan(0.37 * k), 0, 0});
    EXPECT_TRUE(is_fluid(Vec3{6, 6.2, 6.1} + normal * 3.3)) << k;
    EXPECT_FALSE(is_fluid(Vec3{6, 6.2, 6.1} + normal * 2.7)) << k;
    EXPECT_TRUE(is_fluid(Vec3{0.006 * k, 6, 6} + radial * 5.7)) << k;
  }
}

TEST(Recording, WritesLinesForcesAndFlatFieldsAndReplacesOnlyThose) {
  const Workspace work;
  const Result first =
      work.solve(couette, {"probes.p.at=[1, 5]", "lines.beyond={from=[1, 5], to=[1, 20], points=2}"});
  EXPECT_THAT(contents(first.folder / "lines/beyond.csv"),
              AllOf(testing::StartsWith("x_m,y_m,z_m,u_m_s,v_m_s,w_m_s,pressure_pa\n"),
                    testing::EndsWith("\n1,20,0,nan,nan,nan,nan\n")));
  EXPECT_NEAR(first.summary.number("/forces/bottom/cd"), 0.6 / 0.25, 0.01);
  EXPECT_EQ(first.frames().back().points.size(), 40);
  EXPECT_EQ(first.frames().back().cells, 27);
  work.write("case.out/lines/mine.csv", "a,b\n");
  work.solve(couette);
  EXPECT_FALSE(std::filesystem::exists(first.folder / "lines/beyond.csv"));
  EXPECT_FALSE(std::filesystem::exists(first.folder / "probes.csv"));
  EXPECT_TRUE(std::filesystem::exists(first.folder / "lines/mine.csv"));
}

}  // namespace
}  // namespace bruit::test
