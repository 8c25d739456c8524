// Walls with thickness, catheters, stents, clipped chambers, flush branches and walls that cross.
#include <fmt/format.h>

#include <numbers>

#include "geometry/facets.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/sampled_vessels.hpp"
#include "support/vessel_checks.hpp"
#include "surface/closing/close_vessel.hpp"
#include "surface/cutting/obstacles.hpp"
#include "surface/self_crossings.hpp"

namespace bruit::surface {
namespace {

using std::numbers::pi;
using test::joined;
using test::lathed;
using test::opening_names;
using test::polygon_area;
using test::tilted;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int sides = 48;

geometry::Surface rod(double radius, double from, double to, bool capped = true) {
  return test::pipe_surface(tilted({0, 0, from}), tilted({0, 0, to}), radius, sides, 7, capped);
}

geometry::Surface thick_tube(double bore) {
  return lathed({{bore, 0}, {2, 0}, {2, 10}, {2, 20}, {bore, 20}, {bore, 10}, {bore, 0}}, sides);
}

// The second is a face of its own.
geometry::Surface with_face(geometry::Surface first, geometry::Surface second, const std::string& name) {
  second.mesh.labels.assign(second.mesh.triangles.size(), static_cast<int>(first.face_names.size()));
  first.mesh.append(second.mesh);
  first.face_names.push_back(name);
  return first;
}

geometry::VesselSurface fitted(const geometry::Surface& surface, const Reading& reading = {}) {
  geometry::VesselSurface vessel = close_vessel(surface, reading);
  test::expect_sound(vessel);
  check_self_crossings(vessel);
  fit_obstacles(vessel);
  return vessel;
}

void expect_pipe(const geometry::VesselSurface& vessel, double radius, double hole) {
  const double area = polygon_area(radius, sides) - polygon_area(hole, sides);
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_NEAR(vessel.openings[0].area, area, 1e-5);
  EXPECT_NEAR(vessel.openings[1].area, area, 1e-5);
  EXPECT_EQ(vessel.openings[0].holes.size(), hole > 0 ? 1 : 0);
  EXPECT_NEAR(vessel.volume, 20 * area, 1e-3);
}

TEST(Anatomy, AWallWithThicknessGivesItsBoreHoweverItIsMade) {
  for (const geometry::Surface& surface :
       {thick_tube(1.6), joined(rod(2, -0.4, 20.4), rod(1.6, 0, 20)),
        joined(rod(2, 0, 20, false), rod(1.6, 0, 20, false)),
        joined(lathed({{0, -2}, {1.4, -1.4}, {2, 0}, {2, 20}, {1.4, 21.4}, {0, 22}}, sides),
               rod(1.6, 0, 20))}) {
    const geometry::VesselSurface vessel = fitted(test::scrambled(surface, 0.3));
    expect_pipe(vessel, 1.6, 0);
    EXPECT_THAT(vessel.notes, ElementsAre(HasSubstr("its bore is the lumen")));
  }
  expect_pipe(fitted(thick_tube(1.6), {Core::obstacle}), 2, 1.6);
}

TEST(Anatomy, AThinCoreFromEndToEndIsRefusedUnlessSomethingSaysWhatItIs) {
  for (const geometry::Surface& surface : {thick_tube(0.8), joined(rod(2, 0, 20), rod(0.8, 0.01, 19.99))}) {
    EXPECT_THAT(test::refusal([&] { close_vessel(surface); }), HasSubstr("geometry.core"));
    EXPECT_NEAR(fitted(surface, {Core::lumen}).openings.at(1).area, polygon_area(0.8, sides), 1e-9);
    expect_pipe(fitted(surface, {Core::obstacle}), 2, 0.8);
  }
  expect_pipe(fitted(with_face(rod(2, 0, 20), rod(0.8, -3, 25), "guide_wire")), 2, 0.8);
}

TEST(Anatomy, ACatheterLeavesARingHoweverItIsMade) {
  for (const geometry::Surface& surface :
       {lathed({{0, 12}, {0.7, 12}, {0.7, 0}, {2, 0}, {2, 20}, {0, 20}}, sides),
        joined(rod(2, 0, 20), rod(0.7, 0, 12)), joined(rod(2, 0, 20, false), rod(0.7, -5, 12))}) {
    const geometry::VesselSurface vessel = fitted(surface);
    ASSERT_EQ(vessel.openings.size(), 2);
    const geometry::Opening& ring =
        std::ranges::min(vessel.openings[0], vessel.openings[1], {}, &geometry::Opening::area);
    EXPECT_NEAR(ring.area, polygon_area(2, sides) - polygon_area(0.7, sides), 1e-5);
    EXPECT_LT(norm(ring.centre) + norm(ring.normal - tilted({0, 0, -1})), 1e-5);
    EXPECT_NEAR(ring.free_radius(), 1.3, 0.01);
    EXPECT_NEAR(vessel.volume, 20 * polygon_area(2, sides) - 12 * polygon_area(0.7, sides), 1e-3);

    const geometry::VesselSurface shorter =
        test::cut(close_vessel(surface), {{"root", tilted({1.3, 0, 4}), {}}});
    const double removed = norm(shorter.openings.at(1).centre);
    EXPECT_NEAR(removed, 4, 0.01);
    EXPECT_NEAR(shorter.volume, vessel.volume - removed * ring.area, 1e-3);
  }
}

TEST(Anatomy, AnObstacleThatTouchesTheWallIsTakenOutOfTheOpening) {
  const auto inlet_with = [](const geometry::Surface& obstacle) {
    const geometry::VesselSurface vessel = fitted(with_face(rod(2, 0, 20), obstacle, "wire"));
    return std::min(vessel.openings.at(0).area, vessel.openings.at(1).area);
  };
  // The wall hides 0.018 of the wire's section.
  const geometry::Surface wire =
      test::pipe_surface(tilted({1.45, 0, -3}), tilted({1.45, 0, 10}), 0.6, sides, 7, true);
  EXPECT_NEAR(inlet_with(wire), polygon_area(2, sides) - polygon_area(0.6, sides) + 0.018, 0.01);
  EXPECT_NEAR(inlet_with(lathed({{1.8, -1}, {2.1, -1}, {2.1, 3}, {1.8, 3}, {1.8, -1}}, sides)),
              polygon_area(1.8, sides), 0.02);
}

TEST(Anatomy, OnlyAWholeWordNamesAnObstacle) {
  const geometry::Surface branch = test::pipe_surface(tilted({0, 0, 9}), tilted({8, 0, 9}), 1, 16, 9, true);
  for (const char* name : {"branch_prestent", "coiled_artery", "LAD post-stent"}) {
    EXPECT_THAT(test::refusal([&] { close_vessel(with_face(rod(2, 0, 20), branch, name)); }),
                HasSubstr("overlap at"));
  }
  for (const std::string name : {"Stent2", "lad_struts"}) {
    EXPECT_THAT(close_vessel(with_face(rod(2, 0, 20), branch, name)).notes,
                ElementsAre(testing::AllOf(HasSubstr("1 obstacle at"), HasSubstr(name))));
  }
}

TEST(Anatomy, ACatheterInAMaskLeavesARing) {
  const auto field = [](const Vec3& p) {
    return std::max(std::hypot(p.x, p.y) - 7, std::min(3 - std::hypot(p.x, p.y), -p.z));
  };
  const geometry::VesselSurface vessel =
      test::vessel_in(test::sampled(test::block({24, 24, 30}), test::mask_of(field)));
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_NEAR(vessel.openings[1].area / (pi * 40), 1, 0.05);
}

TEST(Anatomy, AMaskOfAWallGivesItsBore) {
  const auto wall = [](const Vec3& p) { return std::abs(std::hypot(p.x, p.y) - 7) - 1.5; };
  const geometry::VesselSurface vessel =
      test::vessel_in(test::sampled(test::block({24, 24, 30}), test::mask_of(wall)));
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_NEAR(vessel.openings[1].radius(), 5.5, 0.15);
}

TEST(Anatomy, TheRecessBehindANozzleIsWall) {
  const geometry::VesselSurface vessel =
      fitted(lathed({{0, -5}, {0.5, -5}, {0.5, 4}, {0.7, 4}, {0.7, 0}, {2, 0}, {2, 20}, {0, 20}}, sides));
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_NEAR(vessel.openings[1].area, polygon_area(0.5, sides), 1e-9);
}

TEST(Anatomy, AStentIsAnObstacleOfWhichOnlyTheWetPartCounts) {
  const auto ring = [](double outer, double z) {
    return lathed({{1.8, z}, {outer, z}, {outer, z + 0.4}, {1.8, z + 0.4}, {1.8, z}}, sides);
  };
  const geometry::Surface vessel = lathed({{0, 0}, {2, 0}, {2, 20}, {0, 20}}, sides);
  const double covered = polygon_area(2, sides) - polygon_area(1.8, sides);
  const auto perimeter = [](double radius) { return 2 * sides * radius * std::sin(pi / sides); };
  // The first two rings overlap each other.
  const geometry::VesselSurface stented =
      fitted(joined(joined(joined(vessel, ring(2.1, 5)), ring(2.15, 5.3)), ring(2.2, 12)));
  EXPECT_EQ(stented.openings.size(), 2);
  EXPECT_THAT(stented.warnings, IsEmpty());
  EXPECT_NEAR(stented.volume, 20 * polygon_area(2, sides) - 1.1 * covered, 1e-4);
  EXPECT_NEAR(area_moments(stented.wetted).area,
              2 * polygon_area(2, sides) + 18.9 * perimeter(2) + 1.1 * perimeter(1.8) + 4 * covered, 1e-3);

  const geometry::Surface pin = test::pipe_surface(tilted({-4, 0, 9}), tilted({4, 0, 9}), 0.3, 16, 9, true);
  EXPECT_THAT(test::refusal([&] { close_vessel(joined(vessel, pin)); }), HasSubstr("If one is an obstacle"));
  EXPECT_NEAR(fitted(with_face(vessel, pin, "Obstacle")).volume,
              20 * polygon_area(2, sides) - 4 * polygon_area(0.3, 16), 0.01);
  const geometry::Surface stub = test::pipe_surface(tilted({0, 0, 9}), tilted({2.3, 0, 9}), 0.5, 16, 9, true);
  EXPECT_THAT(test::refusal([&] { close_vessel(joined(vessel, stub)); }), HasSubstr("overlap at"));
}

TEST(Anatomy, AChamberOpensWhereItWasClippedWithOrWithoutACap) {
  for (const double degrees : {25, 35, 50, 70}) {
    for (const bool capped : {false, true}) {
      SCOPED_TRACE(fmt::format("{} degrees, capped {}", degrees, capped));
      std::vector<std::pair<double, double>> profile = {{2, -16}, {2, -13}};
      for (double angle = 168; angle > degrees; angle -= 6) {
        profile.emplace_back(10 * std::sin(angle * pi / 180), 10 * std::cos(angle * pi / 180));
      }
      profile.emplace_back(10 * std::sin(degrees * pi / 180), 10 * std::cos(degrees * pi / 180));
      const double radius = profile.back().first;
      if (capped) {
        profile.emplace_back(0, profile.back().second);
      }
      const geometry::VesselSurface vessel = fitted(lathed(profile, sides));
      ASSERT_EQ(vessel.openings.size(), 2);
      EXPECT_NEAR(vessel.openings[0].area, polygon_area(radius, sides), 1e-9);
      EXPECT_THAT(vessel.warnings, IsEmpty());
    }
  }
}

TEST(Anatomy, ABranchThatWasCutFlushIsAnOpening) {
  for (const double radius : {0.25, 0.5, 1.2}) {
    for (const bool is_clean : {false, true}) {
      SCOPED_TRACE(fmt::format("radius {}, clean {}", radius, is_clean));
      geometry::Surface pipe = test::pipe_surface({0, 0, -4}, {0, 0, 4}, 2, 240, 160, true);
      geometry::Mesh& mesh = pipe.mesh;
      const auto is_in_branch = [&](const Vec3& p) { return p.x > 1 && std::hypot(p.y, p.z) < radius; };
      std::vector<std::size_t> lost;
      for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        if (is_in_branch(centroid(mesh, mesh.triangles[t]))) {
          lost.push_back(t);
        }
      }
      for (std::size_t k = 0; is_clean && k < 3 * lost.size(); ++k) {
        Vec3& p = mesh.points[mesh.triangles[lost[k / 3]][k % 3]];
        p = p * (radius / (std::hypot(p.y, p.z) + 1e-12));
        p.x = std::sqrt(4 - p.y * p.y);
      }
      const geometry::VesselSurface vessel = close_vessel(test::without(pipe, lost));
      ASSERT_EQ(vessel.openings.size(), 3);
      EXPECT_NEAR(vessel.openings[2].radius() / radius, 1, 0.03);
      EXPECT_GT(vessel.openings[2].normal.x, 0.999);
      EXPECT_THAT(vessel.notes, Contains(HasSubstr("1 mouth at (")));
    }
  }
}

TEST(Anatomy, ACapInSeveralFacesIsOneOpening) {
  for (const std::string lesser : {"outlet", "inlet_b", "face_7"}) {
    geometry::Surface pipe = rod(1, 0, 10);
    pipe.face_names = {"wall", "inlet", lesser};
    for (int k = 0; k < sides; ++k) {
      pipe.mesh.labels[pipe.mesh.labels.size() - 2 - 2 * k] = k < 30 ? 1 : 2;
    }
    const geometry::VesselSurface vessel = fitted(pipe);
    EXPECT_THAT(opening_names(vessel), ElementsAre("inlet", "opening_1")) << lesser;
    EXPECT_THAT(vessel.warnings, IsEmpty());
    EXPECT_NEAR(vessel.openings[0].area, polygon_area(1, sides), 1e-9);
  }
}

TEST(Anatomy, AFaceThatIsTypedAsAWallStaysClosedWhateverItsName) {
  geometry::Surface pipe = rod(1, 0, 10);
  pipe.face_names = {"tube", "outlet_2"};
  for (int k = 0; k < sides; ++k) {
    pipe.mesh.labels[pipe.mesh.labels.size() - 1 - 2 * k] = 1;
  }
  EXPECT_THAT(opening_names(fitted(pipe)), ElementsAre("opening_1", "outlet_2"));
  pipe.face_types = {{"outlet_2", geometry::FaceType::wall}};
  EXPECT_THAT(opening_names(fitted(pipe)), ElementsAre("opening_1"));
  pipe.face_types = {{"tube", geometry::FaceType::wall}, {"outlet_2", geometry::FaceType::cap}};
  EXPECT_THAT(opening_names(fitted(pipe)), ElementsAre("outlet_2"));
}

// A tube of radius 1 whose two ends pass each other at the origin, with their axes this far apart.
geometry::Surface looped_tube(double apart) {
  constexpr int rings = 150;
  geometry::Surface tube = test::pipe_surface({}, {0, 0, 1}, 1, 32, rings, false);
  const auto axis = [&](double t) { return Vec3{10 * (t * t - 1), 10 * t * (t * t - 1), apart * t / 2}; };
  for (Vec3& point : tube.mesh.points) {
    const double t = 2.8 * point.z - 1.4;
    const Vec3 across = unit(cross(Vec3{0, 0, 1}, axis(t + 1e-6) - axis(t)));
    point = axis(t) + across * point.x + Vec3{0, 0, point.y};
  }
  return tube;
}

TEST(Anatomy, AWallThatPassesThroughItselfIsRefusedWithThePlace) {
  for (const double apart : {0.01, 1.0, 1.8}) {
    EXPECT_THAT(test::refusal([&] { fitted(looped_tube(apart)); }),
                testing::ContainsRegex("through itself in . places? at \\(-?0\\.|e-"))
        << apart;
  }
  EXPECT_THAT(fitted(looped_tube(1.99)).notes, ElementsAre(HasSubstr("grazes itself")));
  EXPECT_THAT(fitted(looped_tube(2.02)).notes, IsEmpty());

  geometry::Surface pinched = rod(1, 0, 20);
  for (int i = 0; i < sides; ++i) {
    Vec3& point = pinched.mesh.points[3 * sides + i];
    point -= tilted({1, 0, 0}) * (1.5 * dot(point, tilted({1, 0, 0})));
  }
  EXPECT_THAT(test::refusal([&] { fitted(pinched); }), HasSubstr("through itself"));
}

}  // namespace
}  // namespace bruit::surface
