#include "blocks/split_grid.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "blocks/complete_grid.hpp"
#include "blocks/simple_grids.hpp"
#include "support/block_checks.hpp"
#include "support/files.hpp"

namespace bruit::blocks {
namespace {

using test::c_grid;
using test::degree;
using test::expect_whole;
using test::patch_lengths;
using test::refusal;
using testing::HasSubstr;
using enum BlockSide;
using enum PatchKind;

TEST(SplitGrid, CarriesBoundariesOverAndKeepsCoarsening) {
  const BlockGrid wake = complete_grid({c_grid(0.1, 1e-2)}, {{"body", wall, 0, j_low}, {"rest", farfield}});
  const BlockGrid torus = complete_grid(box_blocks(3, 2, {14, 5}), {{"all", periodic}});
  for (const BlockGrid& grid : {wake, torus, diamond_grid(5 * degree, {64, 32})}) {
    for (const int pieces : {1, 2, 3, 7}) {
      const BlockGrid split = split_grid(grid, pieces, 2);
      expect_whole(split);
      EXPECT_EQ(split.blocks.size(), 2 * grid.blocks.size() * pieces);
      for (const auto& [name, length] : patch_lengths(grid)) {
        EXPECT_NEAR(patch_lengths(split)[name], length, 1e-12);
      }
    }
  }
  EXPECT_EQ(coarsening_factor(split_grid(nozzle_grid(0.2, {192, 64}), 5, 2)), 32);
  EXPECT_THAT(refusal([&] { split_grid(torus, 1, 6); }), HasSubstr("cannot be cut into 1 x 6"));
}

}  // namespace
}  // namespace bruit::blocks
