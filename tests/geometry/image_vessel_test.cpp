#include "geometry/image_vessel.hpp"

#include <fmt/format.h>

#include <functional>
#include <numbers>

#include "geometry/close_vessel.hpp"
#include "geometry/closed_ends.hpp"
#include "geometry/closing/facets.hpp"
#include "geometry/cut_vessel.hpp"
#include "geometry/imaging/contour.hpp"
#include "geometry/rounded_rims.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/vessel_checks.hpp"

namespace bruit::geometry {
namespace {

using imaging::LumenRule;
using std::numbers::pi;
using test::opening_names;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Field = std::function<double(const Vec3&)>;

struct Capsule {
  Vec3 from;
  Vec3 to;
  double radius = 0;

  Vec3 from_axis(const Vec3& p) const {
    return p - from -
           (to - from) * std::clamp(dot(p - from, to - from) / dot(to - from, to - from), 0.0, 1.0);
  }
  double operator()(const Vec3& p) const { return norm(from_axis(p)) - radius; }
};

Field united(const std::vector<Capsule>& capsules) {
  return [capsules](const Vec3& p) {
    double nearest = HUGE_VAL;
    for (const Capsule& capsule : capsules) {
      nearest = std::min(nearest, capsule(p));
    }
    return nearest;
  };
}

Field mask_of(const Field& field) {
  return [field](const Vec3& p) { return field(p) < 0 ? 1 : 0; };
}

Image sampled(Image image, const Field& field) {
  for_each_voxel(image.size, [&](const Int3& voxel) {
    image.values.push_back(static_cast<float>(field(image.to_space(voxel.as<double>()))));
  });
  return image;
}

// Of unit voxels, about the origin but not symmetrical about it.
Image block(const Int3& size) {
  Image image;
  image.size = size;
  image.origin = size.as<double>() / -2 + Vec3{0.31, 0.17, 0.5};
  return image;
}

VesselSurface vessel_in(const Image& image, const LumenRule& rule = {}) {
  VesselSurface vessel = image_vessel(imaging::lumen_field(image, rule));
  test::expect_sound(vessel);
  return vessel;
}

VesselSurface cut(const VesselSurface& whole, const std::vector<PlaneCut>& cuts) {
  VesselSurface vessel = cut_vessel(whole, cuts);
  test::expect_sound(vessel);
  return vessel;
}

// Of the wall from a tube's, within 12 of the origin: the mean distance, and the root mean square angle.
std::pair<double, double> errors(const Mesh& mesh, const Capsule& tube) {
  double area = 0;
  double distance = 0;
  double angle = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const Vec3 centre = closing::centroid(mesh, mesh.triangles[t]);
    const Vec3 vector = closing::area_vector(mesh, mesh.triangles[t]);
    if (mesh.labels[t] == wall_patch && norm(centre) < 12) {
      area += norm(vector);
      distance += norm(vector) * tube(centre);
      angle += norm(vector) *
               std::pow(std::acos(std::min(1.0, dot(unit(vector), unit(tube.from_axis(centre))))), 2);
    }
  }
  return {distance / area, std::sqrt(angle / area) * 180 / pi};
}

Capsule through_origin(const Vec3& axis, double radius) {
  return {unit(axis) * -500, unit(axis) * 500, radius};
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
  EXPECT_THAT(vessel_in(image).warnings,
              ElementsAre(HasSubstr("Filled 2 enclosed voids"), HasSubstr("Dropped 1 stray piece at (8.")));

  const VesselSurface cropped =
      vessel_in(sampled(block({12, 20, 20}), mask_of(through_origin({0, 0, 1}, 5.6))));
  EXPECT_EQ(cropped.openings.size(), 2);
  EXPECT_THAT(cropped.warnings, ElementsAre(HasSubstr("only brushes")));

  const VesselSurface corner = vessel_in(sampled(block({30, 16, 30}), mask_of(through_origin({1, 0, 1}, 5))));
  EXPECT_THAT(corner.warnings, testing::Contains(HasSubstr("an edge of the image")));
}

TEST(LumenField, FindsTheRuleOrSaysWhatItLacks) {
  const Capsule tube = through_origin({0.1, 0, 1}, 5);
  const auto rule_of = [&](const std::function<double(double)>& value, const LumenRule& rule = {}) {
    const Image image = sampled(block({24, 24, 12}), [&](const Vec3& p) { return value(tube(p)); });
    try {
      const imaging::LumenField field = imaging::lumen_field(image, rule);
      return field.description + (field.is_mask ? ", mask" : "") + (field.warnings.empty() ? "" : ", warned");
    } catch (const InputError& error) {
      return std::string(error.what());
    }
  };
  EXPECT_EQ(rule_of([](double d) { return d < 0 ? 255 : 0; }), "above 127.5, mask");
  EXPECT_EQ(rule_of([](double d) { return d < 0 ? 0 : 1; }), "below 0.5, mask, warned");
  EXPECT_EQ(rule_of([](double d) { return std::clamp(d, -2.0, 2.0); }), "below 0");
  EXPECT_EQ(rule_of([](double d) { return 1 / (1 + std::exp(3 * d)); }), "above 0.5");
  EXPECT_EQ(rule_of([](double d) { return 1 / (1 + std::exp(90 * d)); }), "above 0.5, mask");
  EXPECT_THAT(rule_of([](double) { return 0; }), HasSubstr("Every voxel is 0"));

  const auto labels = [](double d) { return d < 0 ? 3 : d < 2 ? 7 : 0; };
  EXPECT_THAT(rule_of(labels), AllOf(HasSubstr(", 3 ("), HasSubstr(", 7 ("), HasSubstr("geometry.labels")));
  EXPECT_EQ(rule_of(labels, {{}, {}, {3, 7}}), "labels 3, 7, mask");
  EXPECT_THAT(rule_of(labels, {{}, {}, {4}}), HasSubstr("No voxel has the label 4"));

  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  for (const double background : {-100.0, 0.0, 40.0}) {
    for (const double deviation : {0.0, 20.0}) {
      const auto scan = [&](double d) {
        return background + 400 / (1 + std::exp(2 * d)) + deviation * noise(random);
      };
      EXPECT_THAT(rule_of(scan), HasSubstr("geometry.level")) << background << ' ' << deviation;
      EXPECT_EQ(rule_of(scan, {200, {}, {}}), "above 200");
      EXPECT_THAT(rule_of(scan, {2000, {}, {}}), HasSubstr("parts nothing"));
    }
  }
  EXPECT_THAT(rule_of([](double d) { return d; }, {6.8, {}, {}}), HasSubstr("geometry.inside"));
  EXPECT_EQ(rule_of([](double d) { return d; }, {6, true, {}}), "below 6");
}

VesselSurface short_pipe(bool capped = true) {
  return close_vessel(test::pipe_surface({0, 0, 0}, {0, 0, 20}, 1, 64, 10, capped));
}

TEST(CutVessel, CutsSquarelyFromAnyPointInOrOnTheVessel) {
  const VesselSurface whole = short_pipe();
  const double section = whole.openings[0].area;
  for (const Vec3& at : {Vec3{0, 0, 16}, Vec3{0.9, 0.1, 15.3}, Vec3{0, 1, 16}, Vec3{1.1, 0, 15}}) {
    const VesselSurface vessel = cut(whole, {{"top", at, {}}});
    ASSERT_THAT(opening_names(vessel), ElementsAre("opening_1", "top"));
    EXPECT_NEAR(vessel.openings[1].normal.z, 1, 1e-5);
    EXPECT_NEAR(vessel.openings[1].area, section, 1e-5);
    EXPECT_NEAR(vessel.volume, section * at.z, 0.01);
  }
  const VesselSurface oblique = cut(whole, {{"low", {0, 0, 16}, Vec3{1, 0, -1}}});
  ASSERT_THAT(opening_names(oblique), ElementsAre("low", "opening_2"));
  EXPECT_NEAR(oblique.openings[0].area, std::sqrt(2) * section, 1e-5);
  EXPECT_NEAR(oblique.volume, 4 * section, 1e-5);
  EXPECT_NEAR(cut(whole, {{"a", {0, 0, 15}, {}}, {"opening_2", {0, 0, 17}, {}}}).volume, 2 * section, 0.01);
}

TEST(CutVessel, LeavesWhatElseThePlaneMeets) {
  const auto arch = [](const Vec3& p) { return std::hypot(std::hypot(p.x, p.z + 12) - 14, p.y) - 3.5; };
  const VesselSurface whole = vessel_in(sampled(block({42, 14, 24}), arch));
  const Vec3 at{14 * std::cos(0.5), 0, 14 * std::sin(0.5) - 12};
  const VesselSurface level = cut(whole, {{"root", at, Vec3{0, 0, -1}}});
  ASSERT_EQ(level.openings.size(), 2);
  EXPECT_NEAR(level.openings[1].centre.x, -14, 0.05);
  EXPECT_NEAR(level.openings[1].centre.z, -12, 1e-6);

  const VesselSurface square = cut(whole, {{"root", at, {}}});
  const Opening& root = *std::ranges::find(square.openings, "root", &Opening::name);
  EXPECT_GT(dot(root.normal, {std::sin(0.5), 0, -std::cos(0.5)}), 0.998);
  EXPECT_NEAR(square.volume / whole.volume, 1 - 0.5 / pi, 0.005);
}

TEST(CutVessel, KeepsOnlyTheObstaclesOfWhatRemains) {
  Surface surface = test::pipe_surface({0, 0, 0}, {0, 0, 20}, 1, 64, 10, true);
  for (const double z : {3.0, 17.0}) {
    surface = test::joined(surface, test::box_surface({-0.2, -0.2, z}, {0.2, 0.2, z + 1}));
  }
  const VesselSurface whole = close_vessel(surface);
  EXPECT_NEAR(cut(whole, {{"top", {0, 0, 15}, Vec3{0, 0, 1}}}).volume, 15 * whole.openings[0].area - 0.16,
              1e-5);
  EXPECT_THAT(test::refusal([&] {
                cut_vessel(whole, {{"top", {0.6, 0, 17.5}, Vec3{0, 0, 1}}});
              }),
              HasSubstr("hole"));
}

TEST(CutVessel, CountsTheLumensThatRemain) {
  const Field field = united({{{-6, 0, -99}, {-6, 0, 99}, 3}, {{6, 0, -99}, {6, 0, 99}, 3}});
  EXPECT_THAT(cut(vessel_in(sampled(block({24, 12, 12}), mask_of(field))), {}).warnings,
              ElementsAre(HasSubstr("Kept 2 separate lumens")));

  VesselSurface pair = close_vessel(test::joined(test::pipe_surface({}, {0, 0, 20}, 1, 16, 4, true),
                                                 test::pipe_surface({5, 0, 0}, {5, 0, 20}, 1, 16, 4, true)));
  EXPECT_THAT(cut(pair, {{"top", {0, 0, 16}, {}}}).warnings,
              ElementsAre(HasSubstr("Kept 2 separate lumens")));
}

TEST(CutVessel, NamesTheCutThatCannotBeMade) {
  const auto refusal = [](const VesselSurface& vessel, const std::vector<PlaneCut>& cuts) {
    try {
      cut_vessel(vessel, cuts);
    } catch (const CutError& error) {
      return error.name + ": " + error.what();
    }
    return std::string("accepted");
  };
  const Vec3 up{0, 0, 1};
  EXPECT_THAT(refusal(short_pipe(), {{"a", {4, 0, 15}, {}}}),
              HasSubstr("a: the point is outside the vessel, 3 from"));
  EXPECT_THAT(refusal(short_pipe(), {{"a", {0, 0, 150}, up}}), HasSubstr("a: the point is outside"));
  EXPECT_THAT(refusal(short_pipe(), {{"a", {0, 0, 15}, Vec3{1, 0, 0}}}),
              HasSubstr("a: the section there runs into"));
  EXPECT_THAT(refusal(short_pipe(), {{"a", {0, 0, 10}, {}}}), HasSubstr("a: either side"));
  EXPECT_THAT(refusal(short_pipe(), {{"a", {0, 0, 5}, up}, {"b", {0, 0, 15}, up}}),
              HasSubstr("a: the normal points at"));
  EXPECT_THAT(refusal(short_pipe(), {{"a", {0, 0, 2}, {}}, {"b", {0, 0, 15}, {}}, {"c", {0, 0, 18}, {}}}),
              HasSubstr("c: this lies in a part"));
  EXPECT_THAT(refusal(short_pipe(), {{"opening_1", {0, 0, 15}, {}}}), HasSubstr("already has this name"));

  const auto ring = [](const Vec3& p) { return std::hypot(std::hypot(p.x, p.z) - 9, p.y) - 3; };
  const VesselSurface loop = vessel_in(sampled(block({30, 12, 30}), ring));
  EXPECT_THAT(refusal(loop, {{"a", {9, 0, 0}, {}}}), HasSubstr("a: this cuts nothing off"));
  EXPECT_NEAR(cut(loop, {{"a", {9, 0, 0}, {}}, {"b", {0, 0, 9}, {}}}).volume / loop.volume, 0.75, 0.01);
  EXPECT_THAT(closed_ends(loop), IsEmpty());
}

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
