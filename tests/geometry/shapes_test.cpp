// Shapes on grids: voxels, tubes, caps, centre lines and extensions.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>
#include <tuple>

#include "geometry/cap.hpp"
#include "geometry/centre_lines.hpp"
#include "geometry/close_vessel.hpp"
#include "geometry/extension.hpp"
#include "geometry/surface_shape.hpp"
#include "geometry/tube_shape.hpp"
#include "geometry/voxels.hpp"
#include "support/meshes.hpp"
#include "support/vessel_checks.hpp"

namespace bruit::geometry {
namespace {

using std::numbers::pi;
using testing::ElementsAre;

std::vector<Int3> all_links() {
  std::vector<Int3> links = {{}};
  for (int code = 14; code < 27; ++code) {
    const Int3 link = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
    links.push_back(link);
    links.push_back(-link);
  }
  return links;
}

// With a node at every whole coordinate from -12 to 19.
Grid whole_grid() {
  return {.origin = {-12, -12, -12}, .spacing = 1, .size = {32, 32, 32}};
}

Voxels voxels_of(const Shape& shape, double spacing) {
  return {shape, grid_around(shape.bounds(), shape.bounds(), spacing), all_links()};
}

SurfaceShape as_it_is(const Surface& surface) {
  VesselSurface closed;
  closed.mesh = surface.mesh;
  return SurfaceShape(closed);
}

Surface with_axes(Surface surface, const std::array<int, 3>& order) {
  for (Vec3& point : surface.mesh.points) {
    point = {point[order[0]], point[order[1]], point[order[2]]};
  }
  if ((order[0] + 1) % 3 != order[1]) {
    for (Triangle& triangle : surface.mesh.triangles) {
      std::swap(triangle[0], triangle[1]);
    }
  }
  return surface;
}

// The cuts of the planes' nodes, in a form that does not depend on how nodes are numbered.
auto placed_cuts(const Voxels& voxels, Layers planes) {
  std::vector<std::tuple<int, int, int, int, int, float>> cuts;
  for (const Cut& cut : voxels.cuts()) {
    if (const Int3 place = voxels.place(cut.node); place.z >= planes.first && place.z < planes.end) {
      cuts.emplace_back(place.x, place.y, place.z, cut.link, cut.patch, cut.fraction);
    }
  }
  return cuts;
}

// In a convex shape, a link is cut exactly when it leads to no fluid node.
int wrongly_cut_links(const Voxels& voxels) {
  int wrong = 0;
  for (NodeId node = 0; node < voxels.count(); ++node) {
    const std::uint32_t cuts = voxels.cut_links(node);
    for (int link = 1; link < std::ssize(voxels.links()); ++link) {
      const bool leaves = voxels.find(voxels.place(node) + voxels.links()[link]) == no_node;
      wrong += leaves != ((cuts >> link & 1) != 0) ? 1 : 0;
    }
  }
  return wrong;
}

Tube straight(const std::string& name, const Vec3& from, const Vec3& to, double radius) {
  return {name, {from, to}, {radius, radius}};
}

std::vector<Tube> fork() {
  return {straight("trunk", {0, 0, 0}, {0, 0, 20}, 4), straight("left", {0, 0, 20}, {-15, 0, 40}, 3),
          straight("right", {0, 0, 20}, {15, 0, 40}, 1.5)};
}

std::vector<std::string> names_of(const Shape& shape) {
  std::vector<std::string> names;
  for (const Opening& opening : shape.openings()) {
    names.push_back(opening.name);
  }
  return names;
}

TEST(Voxels, RaysThroughVerticesGiveTheRightCountInAllSixAxisOrders) {
  // Of the nodes that lie on the surface, those on one side count and those on the other do not.
  const std::vector<std::pair<Surface, int>> shapes = {
      {test::box_surface({2, 3, 4}, {7, 10, 13}), 5 * 7 * 9},
      {test::pipe_surface({0, 0, 0}, {0, 0, 10}, 4, 4, 5, true), 32 * 10},
      {test::pipe_surface({0, 0, 0}, {0, 0, 10}, 5, 64, 10, true), (69 + 1) * 10}};
  for (const auto& [surface, nodes] : shapes) {
    std::array order = {0, 1, 2};
    do {
      SCOPED_TRACE(testing::PrintToString(order));
      const Voxels voxels(as_it_is(with_axes(surface, order)), whole_grid(), all_links());
      EXPECT_EQ(voxels.count(), nodes);
      EXPECT_EQ(wrongly_cut_links(voxels), 0);
    } while (std::next_permutation(order.begin(), order.end()));
  }
}

TEST(Voxels, AFlapThinnerThanACellCutsLinksOnBothSides) {
  const Surface boxes = test::joined(test::box_surface({-4.5, -2.5, -2.5}, {0.2, 2.5, 2.5}),
                                     test::box_surface({0.6, -2.5, -2.5}, {4.5, 2.5, 2.5}));
  const Voxels voxels(as_it_is(boxes), whole_grid(), all_links());
  ASSERT_EQ(voxels.count(), 9 * 5 * 5);
  int crossing = 0;
  for (const Cut& cut : voxels.cuts()) {
    const Int3 link = voxels.links()[cut.link];
    const double x = voxels.position(cut.node).x;
    if ((x == 0 && link.x == 1) || (x == 1 && link.x == -1)) {
      EXPECT_NEAR(cut.fraction, x == 0 ? 0.2 : 0.4, 1e-4);
      ++crossing;
    }
  }
  EXPECT_EQ(crossing, 2 * 25 * 9);
}

TEST(Voxels, FlippedTrianglesGiveTheSameNodes) {
  const Surface pipe = test::pipe_surface({0, 0, 0}, {5, 10, 15}, 3, 32, 8, false);
  const Voxels sound = voxels_of(SurfaceShape(close_vessel(pipe)), 0.5);
  const Layers all = {0, sound.grid().size.z};
  for (const double flipped : {1.0, 0.3}) {
    const Voxels voxels = voxels_of(SurfaceShape(close_vessel(test::scrambled(pipe, flipped))), 0.5);
    EXPECT_EQ(voxels.count(), sound.count());
    EXPECT_TRUE(placed_cuts(voxels, all) == placed_cuts(sound, all));
  }
}

TEST(Voxels, ASlabEqualsThatPartOfTheWhole) {
  const SurfaceShape surface(close_vessel(test::pipe_surface({0, 0, 0}, {5, 10, 15}, 3, 32, 8, false)));
  const TubeShape tubes(fork());
  for (const Shape* shape : std::array<const Shape*, 2>{&surface, &tubes}) {
    const Voxels whole = voxels_of(*shape, 0.7);
    const int end = whole.grid().size.z;
    for (const Layers planes : {Layers{0, 4}, {4, 5}, {5, 17}, {17, end}}) {
      const Voxels slab(*shape, whole.grid(), all_links(), planes);
      const NodeId first = whole.first_in_layer(planes.first - Voxels::ghost_layers);
      ASSERT_EQ(slab.count(), whole.first_in_layer(planes.end + Voxels::ghost_layers) - first);
      EXPECT_EQ(first + slab.first_owned(), whole.first_in_layer(planes.first));
      EXPECT_EQ(first + slab.end_owned(), whole.first_in_layer(planes.end));
      for (NodeId node = 0; node < slab.count(); ++node) {
        ASSERT_TRUE(slab.place(node) == whole.place(first + node));
      }
      EXPECT_TRUE(placed_cuts(slab, {0, end}) == placed_cuts(whole, planes));
    }
  }
}

TEST(Voxels, LinksAreCutOnTheExactCylinder) {
  const Vec3 to = {5, 10, 15.1};
  const SurfaceShape surface(close_vessel(test::pipe_surface({}, to, 3, 512, 2, false)));
  const TubeShape tube({straight("pipe", {}, to, 3)});
  for (const Shape* shape : std::array<const Shape*, 2>{&surface, &tube}) {
    SCOPED_TRACE(shape == &tube ? "tube" : "surface");
    const Voxels voxels = voxels_of(*shape, 0.5);
    EXPECT_NEAR(voxels.count() * 0.125 / (pi * 9 * norm(to)), 1, 0.01);
    EXPECT_EQ(wrongly_cut_links(voxels), 0);
    double worst = 0;
    for (const Cut& cut : voxels.cuts()) {
      const Vec3 point = voxels.grid().to_space(voxels.place(cut.node).as<double>() +
                                                voxels.links()[cut.link].as<double>() * double{cut.fraction});
      const double error = cut.patch == wall_patch ? norm(cross(point, unit(to))) - 3
                                                   : Cap(shape->openings()[cut.patch - 1]).depth(point);
      worst = std::max(worst, std::abs(error));
    }
    EXPECT_LT(worst, 1e-4);
  }
}

TEST(Tubes, ATaperedTubeHasAConesVolume) {
  const TubeShape cone({{"cone", {{0, 0, 0}, {6, 8, 24}}, {4, 2}}});
  const double volume = pi / 3 * (16 + 8 + 4) * 26;
  EXPECT_NEAR(cone.volume(), volume, 1e-9);
  EXPECT_NEAR(voxels_of(cone, 0.4).count() * 0.064 / volume, 1, 0.005);
}

TEST(Tubes, ASmoothTubeFollowsTheArcThroughItsPoints) {
  Tube arch = {"arch", {}, std::vector<double>(9, 2.0)};
  for (int k = 0; k <= 8; ++k) {
    arch.points.push_back({10 * std::cos(pi * k / 8), 0, 10 * std::sin(pi * k / 8)});
  }
  const TubeShape shape({arch});
  const double volume = pi * 4 * pi * 10;
  EXPECT_NEAR(shape.volume() / volume, 1, 0.005);
  EXPECT_NEAR(voxels_of(shape, 0.3).count() * 0.027 / volume, 1, 0.01);
  EXPECT_LT(shape.openings()[0].normal.z, -0.995);
  EXPECT_LT(shape.openings()[1].normal.z, -0.995);
}

TEST(Tubes, AnEndInsideAnotherTubeIsAJunction) {
  EXPECT_THAT(names_of(TubeShape(fork())), ElementsAre("trunk", "left", "right"));
  const TubeShape tee(
      {straight("main", {0, 0, 0}, {0, 0, 20}, 3), straight("side", {0, 0, 10}, {12, 0, 10}, 2)});
  ASSERT_THAT(names_of(tee), ElementsAre("main_start", "main_end", "side"));
  EXPECT_NEAR(tee.openings()[2].area, 4 * pi, 1e-12);
  EXPECT_NEAR(tee.openings()[2].normal.x, 1, 1e-12);

  // No wall of either tube is left inside the other.
  const Voxels voxels = voxels_of(tee, 0.5);
  for (const Cut& cut : voxels.cuts()) {
    const Vec3 point = voxels.position(cut.node);
    ASSERT_FALSE(point.x > 0 && point.x < 10 && std::hypot(point.y, point.z - 10) < 1);
  }
}

TEST(Tubes, ASuddenStepInRadiusIsFlat) {
  for (const bool smooth : {false, true}) {
    const TubeShape step(
        {{"step", {{0, 0, 0}, {0, 0, 10}, {0, 0, 10.01}, {0, 0, 20}}, {5, 5, 2, 2}, smooth}});
    const Voxels voxels = voxels_of(step, 0.4);
    EXPECT_NEAR(voxels.count() * 0.064 / (pi * 10 * (25 + 4)), 1, 0.02);
    for (NodeId node = 0; node < voxels.count(); ++node) {
      const Vec3 point = voxels.position(node);
      ASSERT_LE(std::hypot(point.x, point.y), point.z < 10 ? 5.001 : 2.001);
    }
  }
}

TEST(Extensions, AddAPrismAndKeepTheVesselsNodes) {
  const Vec3 to = {5, 10, 15.1};
  const SurfaceShape surface(close_vessel(test::pipe_surface({}, to, 3, 128, 2, false)));
  const TubeShape tube({straight("pipe", {}, to, 3)});
  for (const Shape* shape : std::array<const Shape*, 2>{&surface, &tube}) {
    SCOPED_TRACE(shape == &tube ? "tube" : "surface");
    const std::unique_ptr<Shape> longer = shape->extended(std::array{0.0, 6.0});
    EXPECT_NEAR(longer->volume() - shape->volume(), 6 * shape->openings()[1].area, 1e-6);
    const Voxels voxels(*longer, grid_around(longer->bounds(), shape->bounds(), 0.5), all_links());
    EXPECT_EQ(wrongly_cut_links(voxels), 0);
    const Cap cap(shape->openings()[1]);
    NodeId within = 0;
    for (NodeId node = 0; node < voxels.count(); ++node) {
      within += cap.depth(voxels.position(node)) < 1e-6 ? 1 : 0;
    }
    EXPECT_EQ(within, voxels_of(*shape, 0.5).count());
  }
}

TEST(Extensions, HaveTheirFullLengthWhereThereIsRoom) {
  EXPECT_THAT(clear_lengths(TubeShape(fork()), std::array{0.0, 6.0, 3.0}, 0.5), ElementsAre(0, 6, 3));
}

TEST(Extensions, StopShortOfTheVessel) {
  const TubeShape shape({straight("a", {0, 0, 0}, {0, 0, 10}, 2), straight("b", {-9, 0, 17}, {9, 0, 17}, 2)});
  const double length = clear_lengths(shape, std::array{0.0, 8.0, 0.0, 0.0}, 0.25)[1];
  EXPECT_LT(length, 5 - 0.25);
  EXPECT_GT(length, 4);
}

TEST(Extensions, StopShortOfEachOther) {
  const TubeShape facing(
      {straight("a", {0, 0, 0}, {0, 0, 10}, 2), straight("b", {0, 0, 20}, {0, 0, 30}, 1.5)});
  const std::vector<double> shared = clear_lengths(facing, std::array{0.0, 8.0, 8.0, 0.0}, 0.25);
  EXPECT_LT(shared[1] + shared[2], 10);
  EXPECT_GT(std::min(shared[1], shared[2]), 4);

  const TubeShape crossing(
      {straight("a", {0, 0, -15}, {0, 0, -5}, 2), straight("b", {-15, 0, 0}, {-5, 0, 0}, 2)});
  const std::vector<double> lengths = clear_lengths(crossing, std::array{0.0, 8.0, 0.0, 8.0}, 0.25);
  EXPECT_LE(std::min(lengths[1], lengths[3]), 3);
  EXPECT_GT(std::min(lengths[1], lengths[3]), 2);
}

Opening ellipse(double a, double b, const Vec3& u, const Vec3& v) {
  Opening opening = {"ellipse", {1, 2, 3}, cross(u, v), pi * a * b, {}};
  for (int k = 0; k < 512; ++k) {
    opening.rim.push_back(opening.centre + u * (a * std::cos(pi * k / 256)) +
                          v * (b * std::sin(pi * k / 256)));
  }
  return opening;
}

TEST(Cap, LaminarSpeedIsExactOnCirclesAndEllipses) {
  const Vec3 u = unit(Vec3{1, 2, 3});
  const Vec3 v = perpendicular(u);
  for (const double a : {2.0, 6.0}) {
    const Opening opening = ellipse(a, 2, u, v);
    const Cap cap(opening);
    const double central = 2 * a * 2 / (a * a + 4);
    for (const auto& [x, y] : {std::pair(0.0, 0.0), {0.5, 0}, {0, 0.9}, {-0.6, 0.7}, {0.8, 0.8}}) {
      const Vec3 point = opening.centre + u * (a * x) + v * (2 * y) + opening.normal * 0.7;
      EXPECT_NEAR(cap.laminar_speed(point), central * std::max(0.0, 1 - x * x - y * y), 1e-3);
    }
  }
}

TEST(Cap, LaminarSpeedIsZeroOnARimThatFollowsTheGrid) {
  const Cap cap({"square", {}, {0, 0, 1}, 16, {{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}, {-2, 2, 0}}});
  for (const double along : {-2.0, -0.5, 0.0, 1.0, 2.0}) {
    for (const Vec3& point : {Vec3{along, -2, 0}, {along, 2, 0}, {-2, along, 0}, {2, along, 0}}) {
      EXPECT_NEAR(cap.laminar_speed(point), 0, 1e-12);
    }
  }
}

TEST(Cap, ACrescentDoesNotCoverItsOwnCentre) {
  const std::vector<Vec3> rim = {{-3, -3, 0}, {3, -3, 0}, {3, -2, 0}, {-2, -2, 0},
                                 {-2, 2, 0},  {3, 2, 0},  {3, 3, 0},  {-3, 3, 0}};
  const Cap cap({"crescent", {-0.625, 0, 0}, {0, 0, 1}, 16, rim});
  EXPECT_FALSE(cap.covers({-0.625, 0, 0}));
  EXPECT_EQ(cap.laminar_speed({-0.625, 0, 0}), 0);
  EXPECT_TRUE(cap.covers({-1.9, 0, 5}, 0.2));
  // Each arm is nearly a slit, with a parabola across it.
  EXPECT_NEAR(cap.laminar_speed({0.5, 2.75, 0}) / cap.laminar_speed({0.5, 2.5, 0}), 0.75, 0.01);
}

CentreLines lines_of(const Shape& shape) {
  std::vector<int> order(shape.openings().size());
  std::iota(order.begin(), order.end(), 0);
  return trace_centre_lines(shape, order);
}

double length_to(const CentreLines& lines, int opening) {
  double length = 0;
  for (int k = lines.ends[opening]; k >= 0; k = lines.stations[k].parent) {
    length += lines.stations[k].length;
  }
  return length;
}

TEST(CentreLines, FindAThroatsWidthAndPlace) {
  const Vec3 axis = unit(Vec3{1, 2, 3});
  for (const double throat : {2.5, 0.75}) {
    const TubeShape stenosis({{"s", {{}, axis * 10, axis * 20, axis * 30, axis * 40}, {5, 5, throat, 5, 5}}});
    const CentreLines lines = lines_of(stenosis);
    EXPECT_NEAR(lines.narrowest_before(1).width / (2 * throat), 1, 0.1);
    EXPECT_LT(norm(lines.narrowest_before(1).position - axis * 20), 1.5);
    EXPECT_NEAR(length_to(lines, 1) / 40, 1, 0.05);
  }
}

TEST(CentreLines, BranchesShareTheirTrunk) {
  const CentreLines lines = lines_of(TubeShape(fork()));
  EXPECT_NEAR(lines.narrowest_before(1).width / 6, 1, 0.1);
  EXPECT_NEAR(lines.narrowest_before(2).width / 3, 1, 0.1);
  EXPECT_NEAR(length_to(lines, 1) / 45, 1, 0.08);
  EXPECT_NEAR(length_to(lines, 2) / 45, 1, 0.08);
  double total = 0;
  for (const Station& station : lines.stations) {
    total += station.length;
  }
  EXPECT_NEAR(total / 70, 1, 0.08);
}

TEST(CentreLines, EachLumenHasItsOwnRoot) {
  const CentreLines lines = lines_of(
      TubeShape({straight("a", {0, 0, 0}, {0, 0, 20}, 3), straight("b", {5.2, 0, 0}, {5.2, 0, 20}, 2)}));
  EXPECT_EQ(lines.root_of(1), lines.ends[0]);
  EXPECT_EQ(lines.root_of(3), lines.ends[2]);
  EXPECT_NEAR(lines.narrowest_before(3).width / 4, 1, 0.1);
}

}  // namespace
}  // namespace bruit::geometry
