// Finding the ends of branches that are closed, stepped or rounded.
#include <fmt/format.h>

#include "geometry/closed_ends.hpp"
#include "geometry/closing/facets.hpp"
#include "geometry/imaging/contour.hpp"
#include "geometry/rounded_rims.hpp"
#include "sampled_vessels.hpp"
#include "support/files.hpp"

namespace bruit::geometry {
namespace {

using test::opening_names;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(ClosedEnds, AreTubesAndNeitherOpeningsNorSacs) {
  EXPECT_THAT(closed_ends(short_pipe(false)), IsEmpty());
  const Field field =
      united({through_origin({0, 0, 1}, 4), {{9, 0, 0}, {9.1, 0, 0}, 6}, {{0, 0, 9}, {-15, 0, 9}, 2}});
  const std::vector<Opening> ends = closed_ends(vessel_in(sampled(block({42, 20, 40}), mask_of(field))));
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
      const std::vector<Opening> ends = ends_with(stub);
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
    mesh = imaging::contour(padded, true).mesh;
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
          const Vec3 offset = closing::centroid(tree.mesh, triangle) - opening.centre;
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
}  // namespace bruit::geometry
