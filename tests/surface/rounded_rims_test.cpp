#include "surface/cutting/rounded_rims.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/meshes.hpp"
#include "support/sampled_vessels.hpp"
#include "support/vessel_checks.hpp"
#include "surface/closing/close_vessel.hpp"

namespace bruit::surface {
namespace {

using geometry::Mesh;
using geometry::Opening;
using geometry::Surface;
using geometry::VesselSurface;
using test::block;
using test::Capsule;
using test::opening_names;
using test::sampled;
using test::vessel_in;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(RoundedRims, AreCutOffFlatEndsButNotOffDomesOrTapers) {
  // Smoothing the voxels rounds the rims of these flat ends.
  const auto rod = [](const Vec3& p, double radius) {
    const Vec3 axis = unit({0.2, 0.1, 1});
    return std::max(norm(cross(p, axis)) - radius, std::abs(dot(p, axis)) - 20);
  };
  for (const double radius : {2.5, 4.0, 7.0}) {
    const Mesh mesh =
        vessel_in(sampled(block({28, 24, 50}), [&](const Vec3& p) { return rod(p, radius); })).mesh;
    const VesselSurface vessel = trim_rounded_rims(close_vessel({mesh, {"rod"}}));
    test::expect_sound(vessel);
    ASSERT_THAT(opening_names(vessel), ElementsAre("opening_1", "opening_2")) << radius;
    for (const Opening& opening : vessel.openings) {
      EXPECT_NEAR(opening.radius(), radius, 0.15);
      EXPECT_NEAR(norm(opening.centre), 19, 1);
    }
  }
  const VesselSurface domed = vessel_in(sampled(block({14, 14, 44}), Capsule{{0, 0, -15}, {0, 0, 15}, 4}));
  EXPECT_THAT(trim_rounded_rims(domed).openings, IsEmpty());

  Surface cone = test::pipe_surface({0, 0, 0}, {0, 0, 9}, 1, 32, 30, true);
  for (Vec3& point : cone.mesh.points) {
    point = {point.x * (1 + 0.3 * point.z), point.y * (1 + 0.3 * point.z), point.z};
  }
  EXPECT_EQ(trim_rounded_rims(close_vessel(cone)).volume, close_vessel(cone).volume);
}

}  // namespace
}  // namespace bruit::surface
