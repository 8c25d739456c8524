#include "surface/closing/close_vessel.hpp"

#include <fmt/format.h>

#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/vessel_checks.hpp"

namespace bruit::surface {

using geometry::Mesh;
using geometry::Opening;
using geometry::Surface;
using geometry::Triangle;
using geometry::VesselSurface;
namespace {

using test::box_surface;
using test::joined;
using test::opening_names;
using test::without;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Of radius 1, along z from the origin.
Surface z_pipe(double length, int around, int along, bool capped) {
  return test::pipe_surface({0, 0, 0}, {0, 0, length}, 1, around, along, capped);
}

double section(int around) {
  return test::polygon_area(1, around);
}

VesselSurface closed(const Surface& surface) {
  VesselSurface vessel = close_vessel(surface);
  test::expect_sound(vessel);
  return vessel;
}

std::string refusal_of(const Surface& surface) {
  return test::refusal([&] { close_vessel(surface); });
}

// Makes a face of the triangles whose centres are chosen.
template <class Chosen>
void label(Surface& surface, const std::string& name, const Chosen& chosen) {
  Mesh& mesh = surface.mesh;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const Triangle& c = mesh.triangles[t];
    if (chosen((mesh.points[c[0]] + mesh.points[c[1]] + mesh.points[c[2]]) / 3)) {
      mesh.labels[t] = static_cast<int>(surface.face_names.size());
    }
  }
  surface.face_names.push_back(name);
}

// A capped body of revolution through pairs of z and radius.
Surface turned(const std::vector<std::pair<double, double>>& profile, int around) {
  Surface surface = z_pipe(profile.back().first, around, static_cast<int>(profile.size()) - 1, true);
  for (std::size_t i = 0; i < profile.size() * around; ++i) {
    const auto [z, radius] = profile[i / around];
    surface.mesh.points[i] = surface.mesh.points[i] * radius;
    surface.mesh.points[i].z = z;
  }
  return surface;
}

TEST(CloseVessel, FindsBothEndsOfCoarseAndFinePipes) {
  for (const int around : {4, 6, 8, 9, 12, 16, 64, 300}) {
    for (const int along : {1, 10}) {
      for (const double length : {1.0, 2.0, 10.0, 200.0}) {
        for (const bool capped : {false, true}) {
          SCOPED_TRACE(fmt::format("{} by {}, length {}, capped {}", around, along, length, capped));
          const Vec3 axis = unit({1, 2, 3});
          const VesselSurface vessel =
              closed(test::pipe_surface({}, axis * length, 1, around, along, capped));
          ASSERT_THAT(opening_names(vessel), ElementsAre("opening_1", "opening_2"));
          EXPECT_THAT(vessel.warnings, IsEmpty());
          EXPECT_THAT(vessel.notes, IsEmpty());
          EXPECT_NEAR(vessel.volume, section(around) * length, 1e-9);
          EXPECT_NEAR(vessel.openings[0].area, section(around), 1e-9);
          EXPECT_LT(norm(vessel.openings[0].normal + axis), 1e-9);
          EXPECT_LT(norm(vessel.openings[1].centre - axis * length), 1e-9);
        }
      }
    }
  }
}

TEST(CloseVessel, FindsADuctsEndsButNoneOnACube) {
  for (const Vec3 size : {Vec3{1, 1, 5}, Vec3{1, 2, 5}, Vec3{4, 1, 10}, Vec3{20, 1, 30}}) {
    const VesselSurface duct = closed(box_surface({}, size));
    ASSERT_EQ(duct.openings.size(), 2);
    EXPECT_EQ(duct.openings[0].normal, (Vec3{0, 0, -1}));
    EXPECT_NEAR(duct.openings[1].area, size.x * size.y, 1e-12);
  }
  const VesselSurface cube = closed(box_surface({}, {2, 2, 2}));
  EXPECT_THAT(cube.openings, IsEmpty());
  EXPECT_NEAR(cube.volume, 8, 1e-12);
}

TEST(CloseVessel, TakesNeitherAStepNorARoundedEndForACap) {
  for (const int around : {4, 8, 48}) {
    const VesselSurface step = closed(turned({{0, 1}, {5, 1}, {5, 3}, {15, 3}}, around));
    ASSERT_EQ(step.openings.size(), 2) << around;
    EXPECT_NEAR(step.openings[0].centre.z, 15, 1e-12);
    EXPECT_NEAR(step.openings[1].centre.z, 0, 1e-12);
  }
  const Surface blind = turned({{0, 1}, {5, 1}, {5.38, 0.92}, {5.71, 0.71}, {5.92, 0.38}, {6, 0.02}}, 16);
  EXPECT_EQ(closed(blind).openings.size(), 1);
}

TEST(CloseVessel, FindsCapsThatAreObliqueDomedOrBevelled) {
  Surface surface = z_pipe(10, 32, 5, true);
  for (int i = 0; i < 32; ++i) {
    surface.mesh.points[i].z = surface.mesh.points[i].x;
  }
  surface.mesh.points.back().z += 0.25;
  const VesselSurface vessel = closed(surface);
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_NEAR(vessel.openings[0].area, std::sqrt(2) * section(32), 1e-9);
  EXPECT_NEAR(vessel.openings[1].area, section(32), 1e-9);

  const VesselSurface bevelled = closed(turned({{0, 0.9}, {0.06, 0.98}, {0.15, 1}, {5, 1}}, 32));
  ASSERT_EQ(bevelled.openings.size(), 2);
  EXPECT_NEAR(bevelled.openings[1].area, 0.81 * section(32), 1e-9);
}

TEST(CloseVessel, CapsRaggedEnds) {
  Surface surface = z_pipe(10, 40, 20, false);
  for (int i = 0; i < 40; ++i) {
    surface.mesh.points[i].z = i % 2 == 0 ? 0.2 : -0.2;
  }
  const VesselSurface vessel = closed(surface);
  ASSERT_EQ(vessel.openings.size(), 2);
  EXPECT_NEAR(vessel.volume, 10 * section(40), 0.01);
  EXPECT_NEAR(vessel.openings[0].normal.z, -1, 1e-9);
}

TEST(CloseVessel, CapsSawTeethOnLongTriangles) {
  std::mt19937 random(2);
  for (const int around : {12, 64, 200}) {
    for (const double depth : {0.3, 1.5}) {
      for (const double slope : {0.0, 0.7}) {
        SCOPED_TRACE(fmt::format("{} around, depth {}, slope {}", around, depth, slope));
        Surface surface = z_pipe(10, around, 1, false);
        double mean = 0;
        for (int i = 0; i < around; ++i) {
          Vec3& point = surface.mesh.points[i];
          point.z = (i % 2 == 0 ? depth : -depth) * (0.5 + random() % 100 / 200.0) + slope * point.x;
          mean += point.z / around;
        }
        const VesselSurface vessel = closed(surface);
        ASSERT_EQ(vessel.openings.size(), 2);
        EXPECT_NEAR(vessel.volume / section(around), 10 - mean, 0.05);
        EXPECT_GT(dot(vessel.openings[0].normal, unit({slope, 0, -1})), 0.95);
        EXPECT_EQ(vessel.mesh.triangles.size(), 4 * around) << "each cap is a fan";
      }
    }
  }
}

TEST(CloseVessel, CapsACrescentWithoutFolds) {
  for (const int around : {40, 500}) {
    Surface surface = z_pipe(10, around, 2, false);
    for (Vec3& point : surface.mesh.points) {
      point.y = 0.4 * point.y + 1.5 * point.x * point.x;
    }
    const VesselSurface vessel = closed(surface);
    ASSERT_EQ(vessel.openings.size(), 2);
    double area = 0;
    for (std::size_t t = 0; t < vessel.mesh.triangles.size(); ++t) {
      const auto point = [&](int i) { return vessel.mesh.points[vessel.mesh.triangles[t][i]]; };
      area += vessel.mesh.labels[t] == 1 ? norm(cross(point(1) - point(0), point(2) - point(0))) / 2 : 0;
    }
    EXPECT_NEAR(area, vessel.openings[0].area, 1e-9) << around;
  }
}

TEST(CloseVessel, KeepsACapWholeWhereItsChordIsAnEdgeOfTheWall) {
  Surface surface = z_pipe(10, 40, 2, false);
  for (Vec3& point : surface.mesh.points) {
    point.y = 0.4 * point.y + 1.5 * point.x * point.x;
  }
  // Flat teeth on one rim, which the cap cuts off along their bases.
  for (const std::uint32_t i : {9, 29}) {
    const Vec3 a = surface.mesh.points[i];
    const Vec3 b = surface.mesh.points[(i + 1) % 40];
    surface.mesh.triangles.push_back(
        {(i + 1) % 40, i, static_cast<std::uint32_t>(surface.mesh.points.size())});
    surface.mesh.labels.push_back(0);
    surface.mesh.points.push_back((a + b) / 2 + cross(b - a, {0, 0, 0.05}) - Vec3{0, 0, 0.002});
  }
  EXPECT_EQ(closed(surface).openings.size(), 2);
}

TEST(CloseVessel, LeavesAStrayLabelInTheWall) {
  Surface surface = z_pipe(10, 32, 40, true);
  label(surface, "outlet", [](Vec3 p) { return p.z > 10 - 1e-9; });
  surface.mesh.labels[500] = 1;
  EXPECT_THAT(opening_names(closed(surface)), ElementsAre("opening_1", "outlet"));
}

TEST(CloseVessel, UsesLabelsAsHintsOnly) {
  Surface surface = z_pipe(10, 16, 10, true);
  label(surface, "inlet_extension", [](Vec3 p) { return p.z < 3; });
  label(surface, "face_7", [](Vec3 p) { return p.z > 5 && p.z < 6 && p.x > 0.8; });
  label(surface, "root", [](Vec3 p) { return p.z < 1e-9; });
  const VesselSurface vessel = closed(surface);
  EXPECT_THAT(opening_names(vessel), ElementsAre("root", "opening_1"));
  EXPECT_THAT(vessel.warnings, ElementsAre(HasSubstr("'inlet_extension'")));

  label(surface, "wall_end", [](Vec3 p) { return p.z > 10 - 1e-9; });
  EXPECT_THAT(opening_names(closed(surface)), ElementsAre("root"));

  Surface cube = box_surface({}, {1, 1, 1});
  label(cube, "ends", [](Vec3 p) { return p.y == 0 || p.y == 1; });
  EXPECT_THAT(opening_names(closed(cube)), ElementsAre("ends_1", "ends_2"));
}

// Wherever they are, and whether or not they touch.
TEST(CloseVessel, NeverTakesFiveMissingTrianglesForAnOpening) {
  std::mt19937 random(3);
  for (const auto& [around, along] :
       {std::pair{8, 1}, {8, 3}, {8, 12}, {16, 1}, {12, 6}, {64, 1}, {32, 40}}) {
    int repaired = 0;
    for (int trial = 0; trial < 120; ++trial) {
      SCOPED_TRACE(fmt::format("{} by {}, trial {}", around, along, trial));
      const std::size_t wall = 2 * around * along;
      std::vector<std::size_t> lost{random() % wall};
      while (lost.size() < 5) {
        const std::size_t t = trial % 2 == 0 ? (lost.back() + 1) % wall : random() % wall;
        if (std::find(lost.begin(), lost.end(), t) == lost.end()) {
          lost.push_back(t);
        }
      }
      try {
        const VesselSurface vessel = closed(without(z_pipe(10, around, along, true), lost));
        ASSERT_EQ(vessel.openings.size(), 2);
        EXPECT_NEAR(vessel.openings[0].area, section(around), 1e-9);
        EXPECT_NEAR(vessel.openings[1].area, section(around), 1e-9);
        EXPECT_NEAR(vessel.volume, 10 * section(around), 0.1);
        EXPECT_THAT(vessel.warnings, testing::Contains(HasSubstr("Repaired")));
        ++repaired;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr(" at ("));
      }
    }
    EXPECT_GE(repaired, along > 20 ? 120 : 1) << around << " by " << along;
  }
}

TEST(CloseVessel, NeverSealsAnOpenEndThatHasLostTriangles) {
  for (const auto& [around, along] :
       {std::pair{8, 1}, {8, 3}, {8, 12}, {16, 1}, {12, 6}, {64, 1}, {32, 40}}) {
    for (const std::vector<std::size_t>& lost :
         {std::vector<std::size_t>{0}, {0, 1}, {0, 1, 2, 3, 4}, {0, 6, 10}}) {
      SCOPED_TRACE(fmt::format("{} by {}, {} lost", around, along, lost.size()));
      try {
        const VesselSurface vessel = closed(without(z_pipe(10, around, along, false), lost));
        ASSERT_EQ(vessel.openings.size(), 2);
        EXPECT_TRUE(std::abs(vessel.openings[0].normal.z) > 0.95 || !vessel.warnings.empty());
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr(" at ("));
      }
    }
  }
}

TEST(CloseVessel, GivesThePlaceOfARepairOrOfAGapTooLarge) {
  const VesselSurface vessel = closed(without(box_surface({}, {2, 2, 8}), {0}));
  EXPECT_THAT(vessel.warnings, ElementsAre(HasSubstr("Repaired 1 hole at (0, ")));
  EXPECT_NEAR(vessel.volume, 32, 1e-12);
  EXPECT_THAT(refusal_of(without(box_surface({}, {2, 2, 12}), {0, 1})), HasSubstr("gap at (0, 1, 6)"));

  std::vector<std::size_t> window;
  for (int ring = 15; ring < 25; ++ring) {
    for (int i = 0; i < 16; ++i) {
      window.push_back(64 * ring + i);
    }
  }
  EXPECT_THAT(refusal_of(without(z_pipe(10, 32, 40, true), window)),
              testing::ContainsRegex("gap at \\(.*, 5\\)"));
}

TEST(CloseVessel, IgnoresOrderAndWinding) {
  const Surface surface = without(turned({{0, 1}, {3, 0.5}, {6, 0.5}, {9, 1}}, 24), {50});
  const VesselSurface reference = closed(surface);
  for (const double flipped : {0.0, 0.3, 1.0}) {
    const VesselSurface vessel = closed(test::scrambled(surface, flipped));
    EXPECT_EQ(vessel.mesh.points, reference.mesh.points);
    EXPECT_EQ(vessel.mesh.triangles, reference.mesh.triangles);
    EXPECT_EQ(vessel.mesh.labels, reference.mesh.labels);
  }
}

TEST(CloseVessel, WeldsRoundOffInAnyUnitAndFarFromTheOrigin) {
  const Mesh exact = test::pipe_surface({0, 0, 0}, {0, -6, 8}, 1, 24, 8, true).mesh;
  std::mt19937 random(5);
  std::uniform_real_distribution<double> error(-1e-7, 1e-7);
  for (const double scale : {1e-3, 1.0, 1e3}) {
    for (const double offset : {0.0, 300.0}) {
      Surface soup{{}, {"soup"}};
      for (const Triangle& triangle : exact.triangles) {
        const auto first = static_cast<std::uint32_t>(soup.mesh.points.size());
        for (const std::uint32_t i : triangle) {
          const Vec3 noise = Vec3{error(random), error(random), error(random)} * (offset + 10);
          soup.mesh.points.push_back((exact.points[i] + Vec3{offset, offset, 0} + noise) * scale);
        }
        soup.mesh.triangles.push_back({first, first + 1, first + 2});
        soup.mesh.labels.push_back(0);
      }
      const VesselSurface vessel = closed(soup);
      ASSERT_EQ(vessel.openings.size(), 2);
      EXPECT_THAT(vessel.warnings, IsEmpty());
      EXPECT_THAT(vessel.notes, IsEmpty());
      EXPECT_NEAR(vessel.volume / std::pow(scale, 3), 10 * section(24), 1e-2);
      EXPECT_NEAR(vessel.openings[0].centre.z / scale, 8, 1e-3);
    }
  }
}

TEST(CloseVessel, DropsDebrisAndKeepsObstaclesAndOtherLumens) {
  Surface surface = joined(z_pipe(10, 16, 4, false), box_surface({-0.2, -0.2, 4}, {0.2, 0.2, 6}));
  surface = joined(surface, test::pipe_surface({5, 0, 0}, {5, 0, 10}, 0.5, 16, 1, true));
  surface = joined(surface, box_surface({9.2, 9.2, 9.2}, {9.8, 9.8, 9.8}));
  surface.mesh.points.push_back({2, 2, 2});
  const auto spike = static_cast<std::uint32_t>(surface.mesh.points.size() - 1);
  for (const Triangle& t : {Triangle{20, 21, spike}, Triangle{3, 3, 4}, surface.mesh.triangles[9]}) {
    surface.mesh.triangles.push_back(t);
    surface.mesh.labels.push_back(0);
  }
  const VesselSurface vessel = closed(surface);
  EXPECT_EQ(vessel.openings.size(), 4);
  EXPECT_NEAR(vessel.volume, 12.5 * section(16) - 0.32, 1e-9);
  EXPECT_THAT(vessel.warnings, IsEmpty());
  EXPECT_THAT(vessel.notes,
              ElementsAre(HasSubstr("2 degenerate or duplicate"),
                          testing::AllOf(HasSubstr("2 stray"), HasSubstr("(9.5, 9.5, 9.5)")),
                          HasSubstr("1 obstacle at (0, 0, 5)"), HasSubstr("Kept 2 separate lumens")));
}

TEST(CloseVessel, DropsATinyTubeUnlessItsCapsAreNamed) {
  const auto beside = [](const Surface& vessel, double radius, bool capped) {
    return joined(vessel, test::pipe_surface({5, 0, 2}, {5, 0, 3}, radius, 12, 2, capped));
  };
  for (const bool capped : {false, true}) {
    const VesselSurface vessel = closed(beside(z_pipe(10, 16, 4, false), 0.2, capped));
    EXPECT_EQ(vessel.openings.size(), 2);
    EXPECT_NEAR(vessel.volume, 10 * section(16), 1e-9);
    EXPECT_THAT(vessel.notes, ElementsAre(HasSubstr("Dropped 1 stray fragment at (5, ")));
  }

  Surface named = beside(z_pipe(10, 16, 4, false), 0.2, true);
  label(named, "graft", [](Vec3 p) { return p.x > 4 && std::abs(p.z - 2.5) > 0.49; });
  const VesselSurface both = closed(named);
  EXPECT_THAT(opening_names(both), ElementsAre("opening_1", "opening_2", "graft_1", "graft_2"));
  EXPECT_THAT(both.notes, ElementsAre(HasSubstr("Kept 2 separate lumens")));

  // A large shell without openings stays, whether or not the scrap does.
  for (const double radius : {0.1, 0.3}) {
    EXPECT_GE(closed(beside(box_surface({}, {2, 2, 2}), radius, false)).volume, 8 - 1e-9) << radius;
  }
}

TEST(CloseVessel, KeepsTheNameOfACapThatWasMeshedApart) {
  std::vector<std::size_t> all_but_one_cap(2 * 21);
  std::iota(all_but_one_cap.begin(), all_but_one_cap.end(), 0);
  for (int i = 0; i < 21; ++i) {
    all_but_one_cap.push_back(2 * 21 + 2 * i);
  }
  Surface surface = joined(z_pipe(10, 32, 4, false), without(z_pipe(10, 21, 1, true), all_but_one_cap));
  label(surface, "outlet", [](Vec3 p) { return p.z > 10 - 1e-9; });
  const VesselSurface vessel = closed(surface);
  EXPECT_THAT(opening_names(vessel), ElementsAre("opening_1", "outlet"));
  EXPECT_THAT(vessel.notes, ElementsAre(HasSubstr("Replaced 1 cap")));
}

TEST(CloseVessel, RefusesWhatHasNoSingleInside) {
  const Surface first = z_pipe(10, 16, 4, true);
  const auto next = [](int around, bool capped) {
    return test::pipe_surface({0, 0, 10}, {0, 0, 20}, 1, around, 4, capped);
  };
  EXPECT_THAT(refusal_of(joined(first, next(16, true))), HasSubstr("share an edge at ("));
  EXPECT_THAT(refusal_of(joined(z_pipe(10, 16, 4, false), next(21, false))), HasSubstr("end to end at ("));
  EXPECT_THAT(refusal_of(joined(first, test::pipe_surface({0, 0, 5}, {6, 0, 5}, 0.4, 16, 4, false))),
              HasSubstr("overlap at ("));
  EXPECT_THAT(refusal_of({{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}, {0}}, {"one"}}),
              HasSubstr("gap at ("));
  EXPECT_THAT(refusal_of({{{{0, 0, 0}}, {{0, 0, 0}}, {0}}, {"dot"}}), HasSubstr("no volume"));

  Surface moebius{{{{0, 0, 0}, {2, 0, 1}, {3, 2, 0}, {1, 3, 2}, {-1, 2, 0}}, {}, {0, 0, 0, 0, 0}}, {"band"}};
  for (std::uint32_t i = 0; i < 5; ++i) {
    moebius.mesh.triangles.push_back({i, (i + 1) % 5, (i + 2) % 5});
  }
  EXPECT_THAT(refusal_of(moebius), HasSubstr("twisted"));
}

}  // namespace
}  // namespace bruit::surface
