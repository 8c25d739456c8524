#include <gtest/gtest.h>

#include "geometry/facets.hpp"
#include "geometry/wall/wall_mesh.hpp"

namespace bruit::geometry {
namespace {

// The middle of the long edge lies where edges may be long, and the rest of the triangle where they may not.
TEST(SplitLongEdges, EndsWhereTheLimitJumps) {
  const Mesh whole = {{{0, 0, 0}, {1, 0, 0}, {0.5, 0.4, 0}}, {{0, 1, 2}}, {wall_patch}};
  const auto split = [&](double edge) {
    return split_long_edges(whole, [&](const Vec3& point) { return point.y > edge ? 0.1 : 2; }).mesh;
  };
  EXPECT_EQ(split(0).triangles.size(), 1);
  const Mesh fine = split(-1);
  double area = 0;
  for (const Triangle& triangle : fine.triangles) {
    area += norm(area_vector(fine, triangle));
    EXPECT_LE(norm(fine.points[triangle[0]] - fine.points[triangle[1]]), 0.1);
  }
  EXPECT_NEAR(area, 0.2, 1e-12);
}

}  // namespace
}  // namespace bruit::geometry
