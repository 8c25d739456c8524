#include "surface/cutting/closed_ends.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "geometry/facets.hpp"
#include "support/sampled_vessels.hpp"
#include "support/vessel_checks.hpp"
#include "surface/closing/close_vessel.hpp"

namespace bruit::surface {
namespace {

using geometry::Opening;
using geometry::Surface;
using geometry::Triangle;
using geometry::VesselSurface;
using geometry::wall_patch;
using test::block;
using test::Capsule;
using test::cut;
using test::Field;
using test::mask_of;
using test::sampled;
using test::short_pipe;
using test::through_origin;
using test::united;
using test::vessel_in;
using testing::IsEmpty;

TEST(ClosedEnds, AreTubesAndNeitherOpeningsNorSacs) {
  EXPECT_THAT(closed_ends(short_pipe(false)), IsEmpty());
  const Field field =
      united({through_origin({0, 0, 1}, 4), {{9, 0, 0}, {9.1, 0, 0}, 6}, {{0, 0, 9}, {-15, 0, 9}, 2}});
  const std::vector<ClosedEnd> ends = closed_ends(vessel_in(sampled(block({42, 20, 40}), mask_of(field))));
  ASSERT_EQ(ends.size(), 1);
  EXPECT_LT(norm(ends[0].centre - Vec3{-13, 0, 9}), 2);
  EXPECT_LT(ends[0].normal.x, -0.95);
}

TEST(ClosedEnds, IncludeShortStubsButNeitherBumpsNorRoundSacs) {
  const Vec3 axis = unit({1, 0.15, 0.25});
  const auto ends_with = [&](const Field& branch) {
    const auto field = [&](const Vec3& p) {
      const Vec3 from_trunk = p + Vec3{7, 0, 0};
      return std::min(through_origin({0, 0, 1}, 7)(from_trunk), branch(from_trunk));
    };
    return closed_ends(vessel_in(sampled(block({34, 20, 40}), mask_of(field))));
  };
  for (const double diameters : {0.6, 1.25, 2.0}) {
    const double end = 7 + 6 * diameters;
    const Field domed = Capsule{{}, axis * (end - 3), 3};
    const Field flat = [&](const Vec3& p) {
      return std::max(Capsule{{}, axis * 99, 3}(p), dot(p, axis) - end);
    };
    for (const Field& stub : {domed, flat}) {
      const std::vector<ClosedEnd> ends = ends_with(stub);
      ASSERT_EQ(ends.size(), diameters > 1 ? 1 : 0) << diameters;
      for (const Opening& cut_there : ends) {
        EXPECT_NEAR(cut_there.radius(), 3, 0.3);
        EXPECT_GT(dot(cut_there.normal, axis), 0.9);
      }
    }
  }
  for (const double centre : {7.0, 9.5, 11.5}) {
    EXPECT_THAT(ends_with([&](const Vec3& p) { return norm(p - axis * centre) - 5; }), IsEmpty()) << centre;
  }
}

// A trunk that ends inside its image, with 24 branches of radii from 1.2 to 2.4.
class Tree : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    std::vector<Capsule> capsules{{{0, 0, -62}, {0, 0, 62}, 5}};
    for (int k = 0; k < 24; ++k) {
      const Vec3 root{0, 0, 3.5 * k - 42};
      capsules.push_back(
          {root, root + Vec3{std::cos(2.4 * k), std::sin(2.4 * k), 0.3} * 20, 1.2 + 0.4 * (k % 4)});
    }
    const VesselSurface whole = vessel_in(sampled(block({52, 52, 142}), mask_of(united(capsules))));
    std::vector<PlaneCut> cuts;
    for (const Opening& end : closed_ends(whole)) {
      cuts.push_back({end.name, end.centre, {}});
    }
    tree = cut(whole, cuts);
  }

  static void expect_all_openings(const Surface& surface) {
    const VesselSurface vessel = close_vessel(test::scrambled(surface, 0.3));
    test::expect_sound(vessel);
    ASSERT_EQ(vessel.openings.size(), tree.openings.size());
    for (const Opening& wanted : tree.openings) {
      const Opening found = std::ranges::min(
          vessel.openings, {}, [&](const Opening& o) { return norm(o.centre - wanted.centre); });
      EXPECT_GT(dot(found.normal, wanted.normal), 0.9) << wanted.name;
      EXPECT_NEAR(found.radius() / wanted.radius(), 1, 0.1) << wanted.name;
    }
  }

  static Surface unlabelled() {
    return {{tree.mesh.points, tree.mesh.triangles, std::vector<int>(tree.mesh.labels.size(), 0)}, {"tree"}};
  }

  inline static VesselSurface tree;
};

TEST_F(Tree, HasEveryEndCutOpenAndFoundAgainHoweverItIsSaved) {
  ASSERT_EQ(tree.openings.size(), 26);
  EXPECT_THAT(closed_ends(tree), IsEmpty());
  expect_all_openings(unlabelled());
  EXPECT_NEAR(close_vessel(unlabelled()).volume / tree.volume, 1, 1e-6);

  // Each cap is a fan about a point of its own.
  Surface domed = unlabelled();
  std::vector<std::size_t> caps;
  std::vector<std::size_t> ragged;
  for (std::size_t t = 0; t < tree.mesh.triangles.size(); ++t) {
    const Triangle& triangle = tree.mesh.triangles[t];
    if (const int patch = tree.mesh.labels[t]; patch != wall_patch) {
      const Opening& opening = tree.openings[patch - 1];
      domed.mesh.points[triangle[0]] = opening.centre + opening.normal * (0.2 * opening.radius());
      caps.push_back(t);
    }
    // As when whole triangles are deleted beyond a plane.
    if (std::ranges::any_of(tree.openings, [&](const Opening& opening) {
          const Vec3 offset = centroid(tree.mesh, triangle) - opening.centre;
          return norm(offset) < 1.6 * opening.radius() &&
                 dot(offset, opening.normal) > -0.5 * opening.radius();
        })) {
      ragged.push_back(t);
    }
  }
  expect_all_openings(domed);
  expect_all_openings(test::without(unlabelled(), caps));
  expect_all_openings(test::without(unlabelled(), ragged));
}

}  // namespace
}  // namespace bruit::surface
