// Finding the ends of a surface that has the steps of voxels.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/meshes.hpp"
#include "support/sampled_vessels.hpp"
#include "support/vessel_checks.hpp"
#include "surface/closing/close_vessel.hpp"
#include "surface/cutting/rounded_rims.hpp"
#include "surface/imaging/marching_cubes.hpp"

namespace bruit::surface {
namespace {

using geometry::Mesh;
using geometry::Surface;
using geometry::Triangle;
using geometry::VesselSurface;
using test::block;
using test::Field;
using test::mask_of;
using test::sampled;
using test::through_origin;
using test::united;
using testing::HasSubstr;

// As other programs export a mask: by marching cubes, or as the outer faces of its voxels.
Surface stepped_surface(const Image& mask, bool as_cubes) {
  const auto holds = [&](const Int3& voxel) { return mask.holds(voxel) && mask.at(voxel) > 0; };
  Mesh mesh;
  if (as_cubes) {
    for_each_voxel(mask.size, [&](const Int3& voxel) {
      if (!holds(voxel)) {
        return;
      }
      const Vec3 half{0.5, 0.5, 0.5};
      const Mesh cube = test::box_surface(voxel.as<double>() - half, voxel.as<double>() + half).mesh;
      const auto first = static_cast<std::uint32_t>(mesh.points.size());
      mesh.points.insert(mesh.points.end(), cube.points.begin(), cube.points.end());
      for (int t = 0; t < 12; ++t) {
        if (const Triangle& c = cube.triangles[t]; !holds(voxel + along(t / 4) * (t % 4 < 2 ? -1 : 1))) {
          mesh.triangles.push_back({first + c[0], first + c[1], first + c[2]});
        }
      }
    });
  } else {
    Image padded;
    padded.size = mask.size + Int3{2, 2, 2};
    for_each_voxel(padded.size, [&](const Int3& voxel) {
      padded.values.push_back(holds(voxel - Int3{1, 1, 1}) ? -1 : 1);
    });
    mesh = marching_cubes(padded, true).mesh;
  }
  mesh.labels.assign(mesh.triangles.size(), 0);
  return {mesh, {"steps"}};
}

TEST(Terraces, AreWallButTheEndsAtTheBorderAreOpenings) {
  for (const Vec3& axis : {Vec3{0, 0, 1}, Vec3{0.15, 0.05, 1}}) {
    const Field field = united({through_origin(axis, 6),
                                {{0, 0, -8}, {99, 10, -20}, 2},
                                {{-8, 0, 4}, {-8.1, 0, 4}, 5},
                                {{0, 0, 8}, {1, 15, 10}, 3}});
    const Image mask = sampled(block({36, 42, 40}), mask_of(field));
    for (const bool as_cubes : {false, true}) {
      SCOPED_TRACE(fmt::format("axis {}, cubes {}", axis.x, as_cubes));
      const VesselSurface vessel = trim_rounded_rims(close_vessel(stepped_surface(mask, as_cubes)));
      test::expect_sound(vessel);
      ASSERT_EQ(vessel.openings.size(), 3);
      EXPECT_NEAR(vessel.openings[0].radius(), 6, 0.2);
      EXPECT_NEAR(vessel.openings[1].radius(), 6, 0.2);
      EXPECT_NEAR(vessel.openings[2].radius(), 2, 0.3);
      EXPECT_GT(vessel.openings[2].normal.x, 0.99);
      EXPECT_THAT(vessel.warnings, testing::Contains(HasSubstr("stepped like voxels")));
    }
  }
}

TEST(Terraces, MayHaveVoxelsThatTouchOnlyAlongEdges) {
  Image mask = sampled(block({16, 16, 16}), mask_of(through_origin({0, 0, 1}, 5)));
  // A pit in the end, with a voxel over it that touches its four edges.
  for_each_voxel({16, 16, 1}, [&](const Int3& voxel) { mask.values[mask.offset(voxel)] = 0; });
  mask.values[mask.offset({8, 8, 0})] = 1;
  mask.values[mask.offset({8, 8, 1})] = 0;
  const VesselSurface vessel = close_vessel(stepped_surface(mask, true));
  test::expect_sound(vessel);
  EXPECT_NEAR(vessel.volume, std::ranges::count(mask.values, 1), 1e-9);
}

}  // namespace
}  // namespace bruit::surface
