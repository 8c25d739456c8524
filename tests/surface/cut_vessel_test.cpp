#include "surface/cutting/cut_vessel.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/sampled_vessels.hpp"
#include "support/vessel_checks.hpp"
#include "surface/closing/close_vessel.hpp"
#include "surface/cutting/closed_ends.hpp"

namespace bruit::surface {
namespace {

using geometry::Opening;
using geometry::Surface;
using geometry::VesselSurface;
using std::numbers::pi;
using test::block;
using test::cut;
using test::Field;
using test::mask_of;
using test::opening_names;
using test::sampled;
using test::short_pipe;
using test::united;
using test::vessel_in;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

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
  const VesselSurface ringed = cut(whole, {{"top", {0.6, 0, 17.5}, Vec3{0, 0, 1}}});
  EXPECT_NEAR(ringed.openings.at(1).area, whole.openings[0].area - 0.16, 1e-5);
  EXPECT_NEAR(ringed.volume, 17.5 * whole.openings[0].area - 0.24, 1e-5);
  EXPECT_THAT(test::refusal([&] {
                cut_vessel(whole, {{"top", {0, 0, 17.5}, Vec3{0, 0, 1}}});
              }),
              HasSubstr("hole"));
}

TEST(CutVessel, CountsTheLumensThatRemain) {
  const Field field = united({{{-6, 0, -99}, {-6, 0, 99}, 3}, {{6, 0, -99}, {6, 0, 99}, 3}});
  EXPECT_THAT(cut(vessel_in(sampled(block({24, 12, 12}), mask_of(field))), {}).notes,
              ElementsAre(HasSubstr("Kept 2 separate lumens")));

  VesselSurface pair = close_vessel(test::joined(test::pipe_surface({}, {0, 0, 20}, 1, 16, 4, true),
                                                 test::pipe_surface({5, 0, 0}, {5, 0, 20}, 1, 16, 4, true)));
  EXPECT_THAT(cut(pair, {{"top", {0, 0, 16}, {}}}).notes, ElementsAre(HasSubstr("Kept 2 separate lumens")));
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

}  // namespace
}  // namespace bruit::surface
