// The size of pages, and what thinning keeps. test_browser.py checks what they show.
#include "report/html.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "report/thin.hpp"

namespace bruit::report {
namespace {

template <class Function>
std::vector<double> tabulated(std::size_t count, Function function) {
  std::vector<double> values(count);
  for (std::size_t k = 0; k < count; ++k) {
    values[k] = function(static_cast<double>(k));
  }
  return values;
}

std::vector<double> ramp(std::size_t count) {
  return tabulated(count, [](double k) { return k; });
}

std::vector<double> ripple(std::size_t count, double phase = 0) {
  return tabulated(count, [&](double k) { return std::sin(phase + 20 * k / static_cast<double>(count)); });
}

// Along z, 20 long.
void add_tube(Scene& scene, double x, double radius, std::uint32_t around, std::uint32_t along) {
  const auto first = static_cast<std::uint32_t>(scene.points.size());
  for (std::uint32_t k = 0; k < around * along; ++k) {
    const std::uint32_t ring = k / around;
    const double angle = 2 * std::numbers::pi * k / around;
    scene.points.push_back(
        {x + radius * std::cos(angle), radius * std::sin(angle), 20.0 * ring / (along - 1)});
    if (ring + 1 < along) {
      const std::uint32_t next = first + ring * around + (k + 1) % around;
      scene.triangles.push_back({first + k, next, next + around});
      scene.triangles.push_back({first + k, next + around, first + k + around});
    }
  }
}

Chart long_chart(int curves, std::size_t samples) {
  Chart chart = {"Pressure", "mmHg", "Time, s"};
  for (int k = 0; k < curves; ++k) {
    chart.curves.push_back({"outlet " + std::to_string(k), ramp(samples), ripple(samples, k)});
  }
  return chart;
}

// A trunk of a tenth of the stations, and the rest in branches.
Paths tree(int outlets, int stations, std::size_t times) {
  Paths paths = {ramp(times), {}, {}};
  for (int k = 0; k < stations; ++k) {
    paths.stations.push_back({"", {}, {}, 1, 2 + std::sin(k), {}, {}, ripple(times, k * 1e-4)});
  }
  for (int outlet = 0; outlet < outlets; ++outlet) {
    Paths::Route& route = paths.routes.emplace_back();
    for (int k = 0; k < stations; k += k < stations / 10 ? 1 : outlets) {
      route.stations.push_back(std::min(k < stations / 10 ? k : k + outlet, stations - 1));
    }
    route.distances = ramp(route.stations.size());
  }
  return paths;
}

Picture square(int side, int fields) {
  const std::size_t nodes = static_cast<std::size_t>(side) * side;
  Picture picture = {
      "", {"x", "y"}, "m", {{side, side, ramp(nodes), ramp(nodes)}}, {ripple(nodes), ripple(nodes)}};
  picture.fields.assign(fields, {"Speed", "m/s", "", {}, {}, picture.velocity[0]});
  return picture;
}

Page page_of(std::vector<Block> blocks) {
  Page page = {"case", "", {}, {{"Chapter"}}};
  page.chapters[0].blocks = std::move(blocks);
  return page;
}

// Ten million nodes in an aorta have about half a million at the wall.
TEST(ReportSize, AVesselWithMillionsOfTrianglesAndManyOutletsFits) {
  Scene scene = {"mm", {}, {}};
  add_tube(scene, 0, 1, 500, 2500);
  scene.fields.assign(4, {"TAWSS", "Pa", "", {}, {}, ripple(scene.points.size())});
  scene.streamlines.assign(2000, Polyline(500));
  scene.speeds.values = ripple(1'000'000);
  scene.marks.assign(41, {Mark::Kind::outlet, "outlet", {}, {}, 0, Polyline(5000)});
  std::vector<Block> blocks(6, long_chart(41, 30'000));
  blocks.emplace_back(std::move(scene));
  blocks.emplace_back(tree(40, 5000, 1000));
  const std::size_t bytes = html(page_of(std::move(blocks))).size();
  EXPECT_LT(bytes, most_bytes);
  EXPECT_GT(bytes, most_bytes / 3) << "it threw away more than it had to";
}

TEST(ReportSize, ALargeGridWithALongHistoryFits) {
  std::vector<Block> blocks(3, long_chart(1, 1'000'000));
  blocks.emplace_back(Pictures{square(1500, 5)});
  const std::size_t bytes = html(page_of(std::move(blocks))).size();
  EXPECT_LT(bytes, most_bytes);
  EXPECT_GT(bytes, most_bytes / 3);
}

TEST(ReportSize, EndlessTextsAndListsAreCutShortAndSaySo) {
  const std::string name(5000, '<');
  std::vector<Block> blocks(300, long_chart(120, 20));
  blocks[0] = Table{"", {}, std::vector<Table::Row>(3000, {name, name})};
  blocks[1] = Listing{"", std::string(20'000'000, '&')};  // NOLINT(bugprone-string-constructor)
  const std::string text = html(page_of(std::move(blocks)));
  EXPECT_LT(text.size(), most_bytes);
  for (const char* note : {"(cut short)", "more are left out here", "of 120 curves are drawn"}) {
    EXPECT_NE(text.find(note), std::string::npos) << note;
  }
}

TEST(ReportText, NamesNeitherEndAScriptNorBecomeMarkup) {
  const std::string name = "</script><!--<img src=x>\xff";
  Page page = page_of({Paragraph{name}, Tiles{{name, name, name, name}}, Table{name, {name}, {{name}}, name},
                       Checks{{name, name, true, name}}, Listing{name, name},
                       Chart{name, name, name, {{name, {0, 1}, {0, 1}}}, name}});
  page.title = page.subtitle = page.chapters[0].title = name;
  page.verdict = {{}, name, name, {name}};
  const std::string text = html(page);
  EXPECT_EQ(text.find("<img src=x"), std::string::npos);
  EXPECT_EQ(text.find("<!--"), std::string::npos);
  EXPECT_NE(text.find("Permission is hereby granted"), std::string::npos);
}

TEST(Thinning, ACurveKeepsItsEndsAndEverySpike) {
  Chart chart = long_chart(2, 100'001);
  std::vector<double>& values = chart.curves[0].y;
  values[1] = 5;
  values[33'333] = -7;
  values[33'334] = 3;
  values[33'335] = std::nan("");
  values[99'999] = 4;
  const Chart thin = thinned(chart, 2, 1000);
  const Curve& curve = thin.curves[0];
  EXPECT_LE(curve.x.size(), 1000U);
  EXPECT_EQ(curve.x, thin.curves[1].x);
  EXPECT_TRUE(std::ranges::adjacent_find(curve.x, std::greater_equal()) == curve.x.end());
  EXPECT_EQ(curve.y.front(), values.front());
  EXPECT_EQ(curve.y.back(), values.back());
  for (const int spike : {1, 33'333, 33'334, 99'999}) {
    const auto found = std::ranges::find(curve.y, values[spike]);
    ASSERT_NE(found, curve.y.end()) << spike;
    EXPECT_NEAR(curve.x[found - curve.y.begin()], spike, 201);
  }
}

TEST(Thinning, AWallKeepsItsAreaItsExtremesAndItsValuesWhereBranchesTouch) {
  Scene scene = {"mm", {}, {}};
  add_tube(scene, -1.001, 1, 100, 300);
  add_tube(scene, 1.001, 1, 100, 300);
  scene.fields = {{"", "", "", {}, {}, tabulated(60'000, [](double k) { return k < 30'000 ? 1 : 2; })}};
  scene.fields[0].values[1234] = 9;
  const Scene thin = thinned(scene, 10'000, 0, 0);
  EXPECT_THAT(thin.triangles.size(), testing::AllOf(testing::Le(10'000U), testing::Gt(5000U)));
  double area = 0;
  for (const auto& [a, b, c] : thin.triangles) {
    area += norm(cross(thin.points[b] - thin.points[a], thin.points[c] - thin.points[a])) / 2;
  }
  EXPECT_NEAR(area / (80 * std::numbers::pi), 1, 0.03);
  const std::vector<double>& values = thin.fields[0].values;
  EXPECT_EQ(std::ranges::count(values, 9), 1);
  for (std::size_t k = 0; k < values.size(); ++k) {
    ASSERT_TRUE(values[k] == 9 || std::abs(values[k] - (thin.points[k].x < 0 ? 1 : 2)) < 1e-12) << values[k];
  }
}

TEST(Thinning, APathKeepsItsEndsItsNarrowestPlaceAndItsPeakDrop) {
  Paths paths = tree(1, 1000, 3000);
  paths.stations[617].area = 0.5;
  paths.stations[999].pressures[1777] -= 30;
  const Paths thin = thinned(paths, 100, 10'000);
  const Paths::Route& route = thin.routes.at(0);
  EXPECT_EQ(thin.stations.size(), 100U);
  EXPECT_EQ(thin.times.size(), 100U);
  EXPECT_THAT(route.distances, testing::IsSupersetOf({0, 617, 999}));
  const auto instant = std::ranges::find(thin.times, 1777) - thin.times.begin();
  EXPECT_EQ(thin.stations[route.stations.back()].pressures.at(instant), paths.stations[999].pressures[1777]);
}

TEST(Thinning, APictureKeepsItsCornersAndEachValueAtItsNode) {
  Picture picture = square(301, 1);
  picture.fields[0].values = picture.sheets[0].x;
  const Picture thin = thinned(picture, 2500, 0);
  EXPECT_EQ(thin.sheets[0].nodes(), 2500U);
  EXPECT_EQ(thin.fields[0].values, thin.sheets[0].x);
  EXPECT_THAT(thin.sheets[0].x, testing::IsSupersetOf({0, 300, 301 * 300, 301 * 301 - 1}));
  EXPECT_EQ(spread_lines(1'000'000, 3, 3000)[1].size(), 3U);
  EXPECT_EQ(thinned(picture, 301 * 301, 0).sheets[0].x, picture.sheets[0].x);
}

}  // namespace
}  // namespace bruit::report
