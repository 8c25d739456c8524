#include "geometry/cap.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

namespace bruit::geometry {
namespace {

using std::numbers::pi;

Opening ellipse(double a, double b, const Vec3& u, const Vec3& v) {
  Opening opening = {"ellipse", {1, 2, 3}, cross(u, v), pi * a * b, {}};
  for (int k = 0; k < 512; ++k) {
    opening.rim.push_back(opening.centre + u * (a * std::cos(pi * k / 256)) +
                          v * (b * std::sin(pi * k / 256)));
  }
  return opening;
}

TEST(Cap, LaminarSpeedIsExactOnCirclesAndEllipses) {
  const Vec3 u = unit(Vec3{1, 2, 3});
  const Vec3 v = perpendicular(u);
  for (const double a : {2.0, 6.0}) {
    const Opening opening = ellipse(a, 2, u, v);
    const Cap cap(opening);
    const double central = 2 * a * 2 / (a * a + 4);
    for (const auto& [x, y] : {std::pair(0.0, 0.0), {0.5, 0}, {0, 0.9}, {-0.6, 0.7}, {0.8, 0.8}}) {
      const Vec3 point = opening.centre + u * (a * x) + v * (2 * y) + opening.normal * 0.7;
      EXPECT_NEAR(cap.laminar_speed(point), central * std::max(0.0, 1 - x * x - y * y), 1e-3);
    }
  }
}

TEST(Cap, LaminarSpeedIsZeroOnARimThatFollowsTheGrid) {
  const Cap cap({"square", {}, {0, 0, 1}, 16, {{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}, {-2, 2, 0}}});
  for (const double along : {-2.0, -0.5, 0.0, 1.0, 2.0}) {
    for (const Vec3& point : {Vec3{along, -2, 0}, {along, 2, 0}, {-2, along, 0}, {2, along, 0}}) {
      EXPECT_NEAR(cap.laminar_speed(point), 0, 1e-12);
    }
  }
}

TEST(Cap, ACrescentDoesNotCoverItsOwnCentre) {
  const std::vector<Vec3> rim = {{-3, -3, 0}, {3, -3, 0}, {3, -2, 0}, {-2, -2, 0},
                                 {-2, 2, 0},  {3, 2, 0},  {3, 3, 0},  {-3, 3, 0}};
  const Cap cap({"crescent", {-0.625, 0, 0}, {0, 0, 1}, 16, rim});
  EXPECT_FALSE(cap.covers({-0.625, 0, 0}));
  EXPECT_EQ(cap.laminar_speed({-0.625, 0, 0}), 0);
  EXPECT_TRUE(cap.covers({-1.9, 0, 5}, 0.2));
  // Each arm is nearly a slit, with a parabola across it.
  EXPECT_NEAR(cap.laminar_speed({0.5, 2.75, 0}) / cap.laminar_speed({0.5, 2.5, 0}), 0.75, 0.01);
}

}  // namespace
}  // namespace bruit::geometry
