#include "geometry/extension.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "core/extremes.hpp"
#include "geometry/cap.hpp"
#include "geometry/surface_shape.hpp"
#include "geometry/tube_shape.hpp"
#include "support/meshes.hpp"
#include "support/shapes.hpp"
#include "surface/closing/close_vessel.hpp"

namespace bruit::geometry {
namespace {

using surface::close_vessel;
using test::all_links;
using test::forked_tubes;
using test::straight;
using test::voxels_of;
using test::wrongly_cut_links;
using testing::ElementsAre;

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
  EXPECT_THAT(clear_lengths(TubeShape(forked_tubes()), std::array{0.0, 6.0, 3.0}, 0.5), ElementsAre(0, 6, 3));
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
  EXPECT_GT(smaller_or_nan(shared[1], shared[2]), 4);
  const auto is_second = [](std::size_t opening) { return opening == 2; };
  EXPECT_EQ(clear_lengths(facing, std::array{0.0, 8.0, 8.0, 0.0}, 0.25, is_second)[1], 8);

  const TubeShape crossing(
      {straight("a", {0, 0, -15}, {0, 0, -5}, 2), straight("b", {-15, 0, 0}, {-5, 0, 0}, 2)});
  const std::vector<double> lengths = clear_lengths(crossing, std::array{0.0, 8.0, 0.0, 8.0}, 0.25);
  EXPECT_LE(smaller_or_nan(lengths[1], lengths[3]), 3);
  EXPECT_GT(smaller_or_nan(lengths[1], lengths[3]), 2);
}

}  // namespace
}  // namespace bruit::geometry
