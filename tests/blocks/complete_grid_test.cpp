#include "blocks/complete_grid.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "blocks/simple_grids.hpp"
#include "blocks/spacing.hpp"
#include "blocks/split_grid.hpp"
#include "support/block_checks.hpp"
#include "support/files.hpp"

namespace bruit::blocks {
namespace {

using test::c_grid;
using test::described;
using test::expect_whole;
using test::patch_lengths;
using test::rectangle;
using test::refusal;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using enum BlockSide;
using enum PatchKind;
using Range = std::array<int, 2>;

TEST(CompleteGrid, WeldsShuffledAndJitteredBlocks) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const BlockGrid pieces = split_grid(cylinder_grid({24, 12}, 5, 0.01), 1 + trial % 5, 1 + trial % 3);
    std::vector<Block> blocks;
    for (const Block& piece : pieces.blocks) {
      const auto flips = random();
      const bool swaps = (flips & 4) != 0;
      const CellCounts cells{(swaps ? piece.nj : piece.ni) - 1, (swaps ? piece.ni : piece.nj) - 1};
      blocks.push_back(block_of(cells, [&](int i, int j) {
        i = (flips & 1) != 0 ? cells[0] - i : i;
        j = (flips & 2) != 0 ? cells[1] - j : j;
        return (swaps ? piece.at(j, i) : piece.at(i, j)) * (1 + 1e-9 * (random() % 100));
      }));
    }
    std::shuffle(blocks.begin(), blocks.end(), random);
    const BlockGrid grid = complete_grid(blocks, {{"rest", farfield}});
    expect_whole(grid);
    EXPECT_EQ(grid.connections.size(), pieces.connections.size());
    EXPECT_NEAR(patch_lengths(grid)["rest"],
                patch_lengths(pieces)["body"] + patch_lengths(pieces)["farfield"], 1e-5);
  }
}

TEST(CompleteGrid, RefusesAFarFieldOnPartOfABody) {
  const std::vector<Block> ring = cylinder_grid({24, 12}, 5, 0.01).blocks;
  const auto with_wall = [&](BlockSide side, Range range) {
    return complete_grid(ring, {{"body", wall, 0, side, range}, {"far", farfield}});
  };
  EXPECT_EQ(with_wall(j_low, {0, 24}).patches.size(), 2);
  EXPECT_THAT(refusal([&] {
                with_wall(j_low, {0, 20});
              }),
              AllOf(HasSubstr("side j-, nodes 21 to 25"), HasSubstr("wall's range")));
  EXPECT_THAT(refusal([&] { with_wall(j_high, {0, 24}); }), HasSubstr("side j-, nodes 1 to 25"));
}

std::vector<Block> stacked(int upper_columns = 8) {
  return {rectangle({}, {8, 2, 0}, {8, 2}), rectangle({0, 2, 0}, {8, 4, 0}, {upper_columns, 2})};
}

TEST(CompleteGrid, RangesMakeAWallOfNoThickness) {
  const BlockGrid grid = complete_grid(stacked(), {{"top", farfield, 1},
                                                   {"rest", symmetry},
                                                   {"plate", wall, 1, j_low},
                                                   {"plate", wall, 0, j_high, Range{5, 2}}});
  expect_whole(grid);
  EXPECT_EQ(grid.connections.size(), 2);
  EXPECT_EQ(patch_lengths(grid), (std::map<std::string, double>{{"plate", 6}, {"rest", 12}, {"top", 12}}));
}

TEST(CompleteGrid, RefusesWithThePlace) {
  const PatchRequest rest{"rest", farfield};
  const std::vector<std::pair<std::vector<PatchRequest>, std::string>> cases{
      {{{"a", wall, 2, j_low, {}, "case.toml:7"}}, "case.toml:7: the boundary \"a\" is on block 3"},
      {{{"a", wall, {}, j_low}}, "no block"},
      {{{"a", wall, 0, {}, Range{0, 1}}}, "no side"},
      {{{"a", wall, 0, j_low, Range{0, 9}}}, "range 1 to 10"},
      {{{"a", wall, 0, j_low, Range{3, 3}}}, "range 4 to 4"},
      {{{"a", wall, 0, j_high}}, "all of which is joined"},
      {{{"a", wall, 0, j_low}, {"a", inlet, 0, i_low}}, "two different types"},
      {{{"a", wall, 0, j_low, Range{0, 5}}, {"b", wall, 0, j_low, Range{3, 8}}},
       "overlaps \"a\" on block 1, side j-, nodes 4 to 6"},
      {{{"a", wall, 0, j_high, Range{2, 5}}, rest}, "other face, block 2, side j-, nodes 3 to 6"},
      {{{"a", wall}, rest}, "so does \"a\""},
      {{{"a", wall, 0}, {"b", wall, 1}, rest}, "nothing does"},
      {{{"a", wall, 0}}, "no boundary on block 2, side i-, nodes 1 to 3; "},
      {{{"a", periodic, 0, i_low}, rest}, "no translation takes block 1, side i-"},
      {{{"a", periodic, 0, j_low},
        {"a", periodic, 1, j_high, Range{0, 4}},
        {"a", periodic, 1, j_high, Range{5, 8}},
        rest},
       "no translation takes block 1, side j-"},
  };
  for (const auto& item : cases) {
    EXPECT_THAT(refusal([&] { complete_grid(stacked(), item.first); }), HasSubstr(item.second));
  }
}

TEST(CompleteGrid, ACatchAllDoesNotSwallowAMismatchedInterface) {
  for (const PatchKind kind : {farfield, wall}) {
    for (const int columns : {3, 7, 16}) {
      EXPECT_THAT(
          refusal([&] {
            complete_grid(stacked(columns), {{"rest", kind}});
          }),
          AllOf(HasSubstr("block 1, side j+"), HasSubstr("block 2, side j-"), HasSubstr("point for point")));
    }
  }
  expect_whole(complete_grid(box_blocks(1, 1e-3, {4, 1}), {{"rest", farfield}}));
  expect_whole(complete_grid({c_grid(0.1, 1e-2)}, {{"outer", farfield, 0, j_high}, {"rest", wall}}));
}

TEST(CompleteGrid, ACatchAllDoesNotMakeABoundaryOfAnOversetRim) {
  const Block ring = cylinder_grid({16, 4}, 2, {}).blocks[0];
  const auto beside = [&](const Block& other) {
    return complete_grid({ring, other}, {{"body", wall, 0, j_low}, {"rest", farfield}});
  };
  for (const Block& other :
       {rectangle({-9, -9, 0}, {9, 9, 0}, {8, 8}), rectangle({1, -1, 0}, {9, 1, 0}, {8, 2}), ring}) {
    EXPECT_THAT(refusal([&] { beside(other); }), HasSubstr("cells overlap"));
  }
  expect_whole(beside(rectangle({3, -1, 0}, {9, 1, 0}, {8, 2})));
}

TEST(CompleteGrid, PairsPeriodicSidesByTheirTranslations) {
  const BlockGrid torus = complete_grid(box_blocks(3, 2, {6, 4}), {{"all", periodic}});
  expect_whole(torus);
  ASSERT_EQ(torus.connections.size(), 2);
  EXPECT_EQ(torus.connections[0].shift, (Vec3{3, 0, 0}));
  EXPECT_EQ(torus.connections[1].shift, (Vec3{0, 2, 0}));
  const BlockGrid pieces = complete_grid(split_grid(torus, 3, 2).blocks, {{"all", periodic}});
  expect_whole(pieces);
  EXPECT_EQ(pieces.connections.size(), 12);
  const BlockGrid channel =
      complete_grid(box_blocks(3, 2, {6, 1}),
                    {{"left", periodic, {}, i_low}, {"right", periodic, {}, i_high}, {"walls", wall}});
  EXPECT_THAT(described(channel.connections),
              ElementsAre("block 1, side i-, nodes 1 to 2 = block 1, side i+, nodes 1 to 2"));
}

}  // namespace
}  // namespace bruit::blocks
