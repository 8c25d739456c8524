#include <fmt/core.h>

#include <bit>
#include <map>
#include <numbers>
#include <random>

#include "geometry/blocks/airfoil_grid.hpp"
#include "geometry/blocks/check_cells.hpp"
#include "geometry/blocks/complete_grid.hpp"
#include "geometry/blocks/sides.hpp"
#include "geometry/blocks/simple_grids.hpp"
#include "geometry/blocks/split_grid.hpp"
#include "support/connections.hpp"
#include "support/files.hpp"

namespace bruit::geometry {
namespace {

using std::numbers::pi;
using test::refusal;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using enum BlockSide;
using enum PatchKind;
using Range = std::array<int, 2>;

constexpr double degree = pi / 180;

Block rectangle(Vec3 low, Vec3 high, CellCounts cells) {
  return block_of(cells, [&](int i, int j) {
    return Vec3{std::lerp(low.x, high.x, 1.0 * i / cells[0]), std::lerp(low.y, high.y, 1.0 * j / cells[1]),
                0};
  });
}

std::vector<std::string> described(const std::vector<Connection>& connections) {
  std::vector<std::string> lines(connections.size());
  std::transform(connections.begin(), connections.end(), lines.begin(),
                 [](const Connection& c) { return describe(c.from) + " = " + describe(c.to); });
  return lines;
}

Vec3 point_on(const BlockGrid& grid, const Stretch& stretch, int k) {
  return side_point(grid.blocks[stretch.block], stretch.side,
                    stretch.first + (stretch.last > stretch.first ? k : -k));
}

std::map<std::string, double> patch_lengths(const BlockGrid& grid) {
  std::map<std::string, double> lengths;
  for (const Patch& patch : grid.patches) {
    for (const Stretch& stretch : patch.stretches) {
      for (int k = 0; k < stretch.last - stretch.first; ++k) {
        lengths[patch.name] += norm(point_on(grid, stretch, k + 1) - point_on(grid, stretch, k));
      }
    }
  }
  return lengths;
}

// Each edge has one boundary, and joined nodes have the same bits.
void expect_whole(const BlockGrid& grid) {
  std::map<std::tuple<int, BlockSide, int>, int> uses;
  const auto use = [&](const Stretch& stretch) {
    for (int k = std::min(stretch.first, stretch.last); k < std::max(stretch.first, stretch.last); ++k) {
      ++uses[{stretch.block, stretch.side, k}];
    }
  };
  for (const Connection& c : grid.connections) {
    use(c.from);
    use(c.to);
    ASSERT_EQ(c.from.last - c.from.first, std::abs(c.to.last - c.to.first));
    for (int k = 0; k <= c.from.last - c.from.first; ++k) {
      ASSERT_LE(norm(point_on(grid, c.from, k) + c.shift - point_on(grid, c.to, k)), 1e-14 * norm(c.shift));
    }
  }
  for (const Patch& patch : grid.patches) {
    EXPECT_NE(patch.kind, periodic);
    std::for_each(patch.stretches.begin(), patch.stretches.end(), use);
  }
  const std::vector<SideEdge> edges = side_edges(grid.blocks);
  EXPECT_EQ(uses.size(), edges.size());
  for (const SideEdge& edge : edges) {
    ASSERT_EQ((uses[{edge.place.block, edge.place.side, edge.place.first}]), 1) << describe(edge.place);
  }
}

TEST(CheckCells, NamesTheFaultyCellInEitherHand) {
  for (const double hand : {1, -1}) {
    const auto fault = [&](double x, double y) {
      Block block = rectangle({0, 0, 0}, {4, 3 * hand, 0}, {4, 3});
      block.x[2 * 5 + 3] = x;
      block.y[2 * 5 + 3] = y * hand;
      return refusal([&] { check_cells({rectangle({}, {1, 1, 0}, {1, 1}), block}); });
    };
    EXPECT_THAT(fault(2.3, 1.3), HasSubstr("accepted"));  // concave
    EXPECT_THAT(fault(1.5, 1.5), AllOf(HasSubstr("block 2, cell (3, 2)"), HasSubstr("folded")));
    EXPECT_THAT(fault(2, 1), AllOf(HasSubstr("block 2, cell (3, 2)"), HasSubstr("no area")));
    EXPECT_THAT(fault(2, 2), HasSubstr("two corners"));
    EXPECT_THAT(fault(3, std::nan("")), AllOf(HasSubstr("cell (3, 2)"), HasSubstr("not finite")));
  }
}

TEST(FindConnections, JoinsPartOfAnISideToAReversedJSide) {
  const Block turned = block_of({3, 2}, [](int i, int j) { return Vec3{4.0 + j, 4.0 - i, 0}; });
  EXPECT_THAT(described(test::find_connections({rectangle({}, {4, 6, 0}, {4, 6}), turned})),
              ElementsAre("block 1, side i+, nodes 2 to 5 = block 2, side j-, nodes 4 to 1"));
}

// A C-grid: a wake on x = 1..2, and a body on x = 0..1 whose tail is a cusp.
Block c_grid(double thickness, double first_row) {
  return block_of({400, 2}, [&](int i, int j) {
    const double x = std::abs(i - 200) / 100.0;
    const double half = x < 1 ? thickness * std::sqrt(x) * (1 - x) * (1 - x) : 0;
    const double out = j * first_row;
    return i == 200 ? Vec3{-out, 0, 0} : Vec3{x, (i < 200 ? -1 : 1) * (half + out), 0};
  });
}

TEST(FindConnections, EndsAWakeCutAtACusp) {
  for (const double first_row : {1e-6, 1e-2}) {
    EXPECT_THAT(described(test::find_connections({c_grid(1e-3, first_row)})),
                ElementsAre("block 1, side j-, nodes 1 to 101 = block 1, side j-, nodes 401 to 301"));
  }
  EXPECT_THAT(described(test::find_connections({c_grid(0, 1e-2)})),
              ElementsAre("block 1, side j-, nodes 1 to 201 = block 1, side j-, nodes 401 to 201"));
}

TEST(FindConnections, AllowsForSinglePrecisionButNotForAGapOfACell) {
  const auto joined = [](double gap) {
    return test::find_connections({rectangle({0, 1 - 4e-6, 0}, {1, 1, 0}, {10, 4}),
                                   rectangle({0, 1 + gap, 0}, {1, 1 + gap + 4e-6, 0}, {10, 4})})
        .size();
  };
  EXPECT_EQ(joined(1.2e-7), 1);
  EXPECT_EQ(joined(1e-6), 0);
}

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

TEST(SimpleGrids, HaveTheirShapesAndCoarsen) {
  const auto expect_patch = [](const BlockGrid& grid, const std::string& name, double length,
                               double tolerance, int factor) {
    expect_whole(grid);
    EXPECT_NEAR(patch_lengths(grid)[name], length, tolerance) << name;
    EXPECT_GE(coarsening_factor(grid), factor) << name;
  };
  for (const int columns : {96, 128, 50}) {
    const CellCounts cells{columns, 64};
    const int factor = columns == 50 ? 2 : 16;
    // A 10% arc has a radius of 1.3.
    expect_patch(bump_grid(0.1, cells), "lower", 2 + 2.6 * std::asin(0.5 / 1.3), 1e-4, factor);
    expect_patch(diamond_grid(10 * degree, cells), "body", 2 / std::cos(10 * degree), 1e-12, factor);
    expect_patch(cone_grid(15 * degree, cells), "body", 1 / std::cos(15 * degree), 1e-12, factor);
    expect_patch(cylinder_grid(cells, 50, 0.01), "farfield", 100 * pi, 0.3, factor);
    expect_patch(plate_grid(cells, 1e-4, 0.5), "plate", 1, 1e-12, factor);
  }
  const Block nozzle = nozzle_grid(0.2, {12, 4}).blocks[0];
  EXPECT_NEAR(norm(nozzle.at(3, 0) - Vec3{0.75, 0.05, 0}), 0, 1e-15);
  EXPECT_EQ(nozzle.at(6, 4), (Vec3{1.5, 1, 0}));
  EXPECT_NEAR(plate_grid({32, 32}, 1e-4, 0.5).blocks[0].at(20, 1).y, 1e-4, 1e-15);
  EXPECT_NEAR(norm(cylinder_grid({32, 32}, 50, 0.01).blocks[0].at(5, 1)), 0.51, 1e-14);
}

TEST(SimpleGrids, RefuseWhatCannotWork) {
  EXPECT_THAT(refusal([] { diamond_grid(0.1, {33, 16}); }), HasSubstr("even"));
  EXPECT_THAT(refusal([] { cone_grid(0.1, {4, 16}); }), HasSubstr("at least 8 x 2"));
  EXPECT_THAT(refusal([] { nozzle_grid(0.2, {100'000, 100'000}); }), HasSubstr("400 million"));
  EXPECT_THAT(refusal([] { bump_grid(std::nan(""), {48, 16}); }), HasSubstr("thickness"));
  EXPECT_THAT(refusal([] { plate_grid({32, 32}, 0.1, 1); }), HasSubstr("wall spacing"));
  EXPECT_THAT(refusal([] { naca_outline("naca23012"); }), HasSubstr("four-digit"));
  EXPECT_THAT(refusal([] { naca_outline("naca2012"); }), HasSubstr("no place"));
}

Outline opened(const std::string& name, double gap) {
  Outline outline = naca_outline(name);
  for (std::size_t k = 0; k < outline.size(); ++k) {
    outline[k].y += (2 * k < outline.size() ? 0.5 : -0.5) * gap * outline[k].x;
  }
  return outline;
}

void expect_mirrored(const Block& block) {
  for (int j = 0; j < block.nj; ++j) {
    for (int i = 0; i < block.ni; ++i) {
      const Vec3 image = block.at(block.ni - 1 - i, j);
      ASSERT_EQ(block.at(i, j), (Vec3{image.x, -image.y, 0}));
    }
  }
}

class AirfoilGrid : public testing::Test {
 protected:
  Block wrapped(const Outline& outline, CellCounts cells, std::optional<double> wall_spacing = {}) {
    BlockGrid grid = airfoil_grid(outline, cells, 150, wall_spacing, warnings);
    expect_whole(grid);
    return std::move(grid.blocks[0]);
  }

  std::vector<std::string> warnings;
};

TEST_F(AirfoilGrid, HasSquareCellsOutToTheFarField) {
  for (const char* name : {"naca0006", "naca0012", "NACA 4412", "naca9430"}) {
    const Block block = wrapped(naca_outline(name), {128, 128});
    EXPECT_EQ(block.at(0, 0), (Vec3{1, 0, 0}));
    for (int i = 4; i < 124; ++i) {
      EXPECT_NEAR(norm(block.at(i, 128) - Vec3{0.5, 0, 0}), 150, 0.2);
      for (int j = 0; j < 128; ++j) {
        const Vec3 rising = block.at(i + 1, j + 1) - block.at(i, j);
        const Vec3 falling = block.at(i + 1, j) - block.at(i, j + 1);
        // A square's diagonals are equal and at right angles.
        ASSERT_NEAR(norm(rising) / norm(falling), 1, 0.02) << name << ' ' << i << ' ' << j;
        ASSERT_NEAR(dot(unit(rising), unit(falling)), 0, 0.03) << name << ' ' << i << ' ' << j;
      }
    }
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(AirfoilGrid, PutsTheWallOnTheSectionEvenFromSixtyPoints) {
  const Outline fine = naca_outline("naca0012");
  Outline coarse;
  for (int k = 0; k <= 60; ++k) {
    coarse.push_back(100 * fine[std::lround(k * 800 / 60.0)] + Vec3{7, 3, 0});
  }
  for (const auto& [outline, tolerance] : {std::pair{fine, 1e-8}, std::pair{coarse, 1e-4}}) {
    const Block block = wrapped(outline, {256, 16});
    for (int i = 130; i <= 256; ++i) {
      const double s = block.at(i, 0).x * 1.0089304;
      const double half = 0.2969 * std::sqrt(s) - 0.1260 * s - 0.3516 * s * s + 0.2843 * std::pow(s, 3) -
                          0.1015 * std::pow(s, 4);
      const double across = unit(block.at(i, 0) - block.at(i - 1, 0)).x;  // turns a height into a distance
      ASSERT_NEAR(across * (block.at(i, 0).y - 0.6 * half / 1.0089304), 0, tolerance) << i;
    }
  }
}

TEST_F(AirfoilGrid, SymmetricShapesGiveMirrorImages) {
  expect_mirrored(wrapped(naca_outline("naca0012"), {64, 32}));
  expect_mirrored(wrapped(opened("naca0012", 0.0025), {65, 32}, 1e-4));
  expect_mirrored(cylinder_grid({64, 32}, 50, {}).blocks[0]);
}

TEST_F(AirfoilGrid, KeepsCornersAndTheWallSpacing) {
  for (const char* name : {"naca0006", "naca4412", "naca9430"}) {
    for (const double gap : {0.0, 1e-4, 0.0025, 0.03}) {
      for (const CellCounts cells : {CellCounts{32, 16}, CellCounts{512, 24}}) {
        SCOPED_TRACE(fmt::format("{} {} {}", name, gap, cells[0]));
        const Block block = wrapped(opened(name, gap), cells, 1e-5);
        int corner = 0;
        while (corner < cells[0] && norm(block.at(corner, 0) - Vec3{1, -gap / 2, 0}) > 1e-14) {
          ++corner;
        }
        ASSERT_TRUE(gap == 0 ? corner == 0 : corner < cells[0] && std::has_single_bit(0U + corner));
        EXPECT_NEAR(norm(block.at(cells[0] - corner, 0) - Vec3{1, gap / 2, 0}), 0, 1e-14);
        // Mirroring averages two rays, which beside a thin base may differ by a few degrees.
        const double tolerance = name[4] == '0' && gap > 0 ? 1e-7 : 1e-10;
        for (int i = 0; i < cells[0]; ++i) {
          ASSERT_NEAR(norm(block.at(i, 1) - block.at(i, 0)), 1e-5, tolerance);
        }
      }
    }
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(AirfoilGrid, IgnoresDirectionAndPointsAcrossTheBase) {
  Outline outline = opened("naca2412", 0.004);
  const Block plain = wrapped(outline, {64, 16});
  std::reverse(outline.begin(), outline.end());
  Outline closed = outline;
  closed.push_back(outline.front());
  outline.insert(outline.begin(), {{1, 0, 0}, {1, -0.001, 0}});
  outline.push_back({1, 0, 0});
  EXPECT_EQ(wrapped(outline, {64, 16}).y, plain.y);
  EXPECT_EQ(wrapped(closed, {64, 16}).y, plain.y);
}

TEST_F(AirfoilGrid, WarnsOfChangesAndRefusesCrossedSurfaces) {
  Outline pitched = opened("naca0012", 5e-6);
  for (Vec3& point : pitched) {
    point = {0.8 * point.x + 0.6 * point.y, 0.8 * point.y - 0.6 * point.x, 0};
  }
  expect_mirrored(wrapped(pitched, {32, 16}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("36.9 degrees"), HasSubstr("was closed")));
  for (const double gap : {-1e-4, -0.01}) {
    EXPECT_THAT(refusal([&] { wrapped(opened("naca0012", gap), {32, 16}); }), HasSubstr("do not cross"));
  }
  Outline upper = naca_outline("naca0012");
  upper.resize(400);
  EXPECT_THAT(refusal([&] { wrapped(upper, {32, 16}); }), HasSubstr("both surfaces"));
}

}  // namespace
}  // namespace bruit::geometry
