#include "geometry/voxels.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <tuple>

#include "core/extremes.hpp"
#include "geometry/cap.hpp"
#include "geometry/surface_shape.hpp"
#include "geometry/tube_shape.hpp"
#include "support/meshes.hpp"
#include "support/shapes.hpp"
#include "support/vessel_checks.hpp"
#include "surface/closing/close_vessel.hpp"

namespace bruit::geometry {
namespace {

using std::numbers::pi;
using surface::close_vessel;
using test::all_links;
using test::forked_tubes;
using test::straight;
using test::voxels_of;
using test::wrongly_cut_links;

// With a node at every whole coordinate from -12 to 19.
Grid whole_grid() {
  return {.origin = {-12, -12, -12}, .spacing = 1, .size = {32, 32, 32}};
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
  const TubeShape tubes(forked_tubes());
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
      worst = larger_or_nan(worst, std::abs(error));
    }
    EXPECT_LT(worst, 1e-4);
  }
}

}  // namespace
}  // namespace bruit::geometry
