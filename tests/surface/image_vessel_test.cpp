#include "surface/imaging/image_vessel.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "core/error.hpp"
#include "core/extremes.hpp"
#include "geometry/facets.hpp"
#include "support/sampled_vessels.hpp"
#include "surface/cutting/closed_ends.hpp"

namespace bruit::surface {
namespace {

using geometry::Mesh;
using geometry::Opening;
using geometry::VesselSurface;
using geometry::wall_patch;
using std::numbers::pi;
using test::block;
using test::Capsule;
using test::cut;
using test::Field;
using test::mask_of;
using test::sampled;
using test::through_origin;
using test::united;
using test::vessel_in;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Of the wall from a tube's, within 12 of the origin: the mean distance, and the root mean square angle.
std::pair<double, double> errors(const Mesh& mesh, const Capsule& tube) {
  double area = 0;
  double distance = 0;
  double angle = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const Vec3 centre = centroid(mesh, mesh.triangles[t]);
    const Vec3 vector = area_vector(mesh, mesh.triangles[t]);
    if (mesh.labels[t] == wall_patch && norm(centre) < 12) {
      area += norm(vector);
      distance += norm(vector) * tube(centre);
      angle += norm(vector) *
               std::pow(std::acos(smaller_or_nan(1.0, dot(unit(vector), unit(tube.from_axis(centre))))), 2);
    }
  }
  return {distance / area, std::sqrt(angle / area) * 180 / pi};
}

// The voxels' own faces are 50 degrees off.
TEST(ImageVessel, MakesASmoothTubeOfAMaskAndKeepsItsVolume) {
  for (const Vec3& axis : {Vec3{1, 2, 5}, Vec3{0.05, 0.02, 1}}) {
    for (const double radius : {3.0, 6.0}) {
      const Capsule tube = through_origin(axis, radius);
      const Image image = sampled(block({36, 36, 36}), mask_of(tube));
      const VesselSurface vessel = vessel_in(image);
      EXPECT_NEAR(vessel.volume / std::ranges::count(image.values, 1), 1, 1e-3);
      EXPECT_NEAR(errors(vessel.mesh, tube).first, 0, 0.05);
      EXPECT_LT(errors(vessel.mesh, tube).second, 4);
      EXPECT_THAT(vessel.warnings, IsEmpty());
      EXPECT_THAT(vessel.notes, IsEmpty());
      ASSERT_EQ(vessel.openings.size(), 2);
      for (const Opening& opening : vessel.openings) {
        EXPECT_NEAR(std::abs(opening.centre.z), 18, 1e-6);
        EXPECT_NEAR(opening.radius(), radius / std::sqrt(unit(axis).z), 0.15);
      }
    }
  }
}

TEST(ImageVessel, FollowsALevelSetInAnObliqueMirroredAnisotropicFrame) {
  const Capsule tube = through_origin({1, 2, 3}, 4);
  Image frame = block({30, 22, 22});
  const Vec3 u = perpendicular({1, 2, 4});
  frame.steps = {u * 0.7, cross(u, unit({1, 2, 4})) * 0.9, unit({1, 2, 4}) * 1.5};
  frame.origin = {};
  frame.origin = -frame.to_space({14.5, 10.5, 10.5});
  ASSERT_LT(frame.voxel_volume(), 0);
  for (const double sign : {1.0, -1.0}) {
    const VesselSurface vessel = vessel_in(sampled(frame, [&](const Vec3& p) { return sign * tube(p); }));
    EXPECT_NEAR(errors(vessel.mesh, tube).first, 0, 0.01);
    EXPECT_NEAR(vessel.volume / (16 * pi * 33 / dot(unit({1, 2, 3}), unit({1, 2, 4}))), 1, 0.005);
    EXPECT_EQ(vessel.openings.size(), 2);
  }
}

TEST(ImageVessel, KeepsABranchOneVoxelWideAndAShortStenosis) {
  const Field field = united({through_origin({0, 0, 1}, 5), {{0, 0.17, 0.5}, {99, 0.17, 0.5}, 0.4}});
  const VesselSurface branched = vessel_in(sampled(block({50, 20, 20}), mask_of(field)));
  ASSERT_EQ(branched.openings.size(), 3);
  for (const double x : {10.0, 12.5, 15.0, 20.0}) {
    EXPECT_NEAR(cut(branched, {{"thin", {x, 0.17, 0.5}, Vec3{1, 0, 0}}}).openings[2].area, 1, 0.25) << x;
  }

  const auto narrowed = [](const Vec3& p) {
    return std::hypot(p.x, p.y) - 6 + 3.5 * std::exp(-p.z * p.z / 8);
  };
  const VesselSurface stenosis = vessel_in(sampled(block({20, 20, 31}), mask_of(narrowed)));
  EXPECT_NEAR(cut(stenosis, {{"throat", {}, Vec3{0, 0, 1}}}).openings[1].radius(), 2.5, 0.15);
}

TEST(ImageVessel, IsWatertightForAnyVoxels) {
  std::mt19937 random(9);
  int made = 0;
  for (int trial = 0; trial < 10; ++trial) {
    const int reach = trial % 2 == 0 ? 3 : 9;
    const auto noise = [&](const Vec3& p) {
      return std::abs(p.z) < reach && norm(p) < reach + 1 ? random() % 2 : 0;
    };
    try {
      EXPECT_GT(vessel_in(sampled(block({10, 10, 10}), noise), {.level = {}, .is_below = false, .labels = {}})
                    .volume,
                0);
      ++made;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("ring"));
    }
  }
  EXPECT_GE(made, 5);
}

TEST(ImageVessel, DropsSpecksFillsVoidsAndIgnoresABrushedBorder) {
  const Field field = united({{{-1, 0, -99}, {-1, 0, 99}, 6}, {{9, 7, 0}, {9, 7, 1}, 1}});
  Image image = sampled(block({24, 20, 20}), mask_of(field));
  image.values[image.offset({11, 10, 8})] = 0;
  image.values[image.offset({11, 10, 0})] = 0;
  EXPECT_THAT(vessel_in(image).notes,
              ElementsAre(HasSubstr("Filled 2 enclosed voids"), HasSubstr("Dropped 1 stray piece at (8.")));

  const VesselSurface cropped =
      vessel_in(sampled(block({12, 20, 20}), mask_of(through_origin({0, 0, 1}, 5.6))));
  EXPECT_EQ(cropped.openings.size(), 2);
  EXPECT_THAT(cropped.notes, ElementsAre(HasSubstr("only brushes")));

  const VesselSurface corner = vessel_in(sampled(block({30, 16, 30}), mask_of(through_origin({1, 0, 1}, 5))));
  EXPECT_THAT(corner.warnings, testing::Contains(HasSubstr("an edge of the image")));
}

TEST(ImageVessel, KeepsAnArteryWithBothEndsInsideHoweverLargeItsNeighbour) {
  const Capsule artery{{19, 0, -14}, {19, 0, 14}, 2.5};
  const VesselSurface vessel =
      vessel_in(sampled(block({50, 34, 44}), mask_of(test::united({through_origin({0, 0, 1}, 14), artery}))));
  EXPECT_THAT(vessel.notes, testing::IsEmpty());
  EXPECT_THAT(closed_ends(vessel), testing::SizeIs(2));
  const VesselSurface alone = vessel_in(sampled(block({50, 34, 44}), mask_of(through_origin({0, 0, 1}, 14))));
  EXPECT_NEAR(vessel.openings.at(0).area / alone.openings.at(0).area, 1, 1e-9);
}

TEST(ImageVessel, KeepsASmallArteryThatEndsInside) {
  const Capsule small{{12, 0, -50}, {12, 0, -3}, 1.6};
  const VesselSurface vessel =
      vessel_in(sampled(block({34, 22, 30}), mask_of(test::united({through_origin({0, 0, 1}, 8), small}))));
  EXPECT_EQ(vessel.openings.size(), 3);
  EXPECT_THAT(vessel.notes, testing::IsEmpty());
}

}  // namespace
}  // namespace bruit::surface
