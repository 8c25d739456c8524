#include "geometry/cells.hpp"

#include <gtest/gtest.h>

#include <random>

#include "geometry/nest.hpp"
#include "geometry/surface_shape.hpp"
#include "geometry/tube_shape.hpp"

namespace bruit::geometry {
namespace {

TEST(Cells, GrowAndChangeLevelCellByCell) {
  std::mt19937 random(1);
  const auto pick = [&] { return static_cast<int>(random() % 16) - 8; };
  std::vector<Cells::Run> runs(12);
  for (Cells::Run& run : runs) {
    run = {pick(), pick(), pick()};
    run.end = run.first + 9 + pick();
  }
  const Cells cells(runs);
  const Cells grown = cells.grown(3);
  const Cells finer = cells.finer();
  const Cells coarser = cells.coarser();
  for (int k = 0; k < 40 * 40 * 40; ++k) {
    const Int3 at = {k % 40 - 20, k / 40 % 40 - 20, k / 1600 - 20};
    ASSERT_EQ(cells.has(at), std::ranges::any_of(runs, [&](const Cells::Run& run) {
                return run.z == at.z && run.y == at.y && run.first <= at.x && at.x < run.end;
              }));
    ASSERT_EQ(grown.has(at), cells.has_any(at - Int3{3, 3, 3}, at + Int3{3, 3, 3}));
    ASSERT_EQ(finer.has(at), cells.has({at.x >> 1, at.y >> 1, at.z >> 1}));
    ASSERT_EQ(coarser.has(at), cells.has_any(at * 2, at * 2 + Int3{1, 1, 1}));
  }
}

// Each level is voxelised only near its own nodes, and must still find just what the whole grid has there.
TEST(Nest, LevelsHoldTheNodesAndWallsOfTheirWholeGrids) {
  const TubeShape tube({{"pipe", {{0, 0, 0}, {12, 20, 30}}, {5, 5}}});
  const SurfaceShape surface({tube.mesh(), tube.openings(), tube.volume(), {}});
  const std::vector<Zone> zones = {{{9, 10, 15}, {9, 10, 15}, 2, 2}};
  const Nest nest(grid_around(tube.bounds(), tube.bounds(), 1), zones);
  ASSERT_EQ(nest.levels(), 3);
  for (const Shape* shape : std::initializer_list<const Shape*>{&tube, &surface}) {
    double volume = 0;
    for (int level = 0; level < nest.levels(); ++level) {
      const Grid& grid = nest.grid(level);
      const Voxels whole(*shape, grid,
                         {{}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 1}, {0, -1, -1}, {1, -1, 1}, {-1, 1, -1}});
      const Voxels part(*shape, grid, whole.links(), {0, grid.layers()}, nest.clip(level));
      const std::vector<bool> unshown = nest.unshown(level, part, std::vector<bool>(part.count()));
      for (NodeId node = 0; node < part.count(); ++node) {
        std::uint32_t walls = 0;
        for (const Cut& cut : part.cuts_from(node)) {
          walls |= cut.leaves_level() ? 0 : 1U << cut.link;
          ASSERT_TRUE(!cut.leaves_level() || part.find(part.place(node) + part.links()[cut.link]) == no_node);
        }
        ASSERT_EQ(walls, whole.cut_links(whole.find(part.place(node))));
        ASSERT_EQ(unshown[node], nest.level_at(part.position(node)) != level);
        volume += unshown[node] ? 0 : std::pow(grid.spacing, 3);
      }
    }
    EXPECT_NEAR(volume / tube.volume(), 1, 0.01);
  }
}

}  // namespace
}  // namespace bruit::geometry
