// Blocks for tests, and the promises that a whole grid keeps.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <string>
#include <tuple>
#include <vector>

#include "blocks/side_edges.hpp"
#include "blocks/spacing.hpp"

namespace bruit::test {

inline constexpr double degree = std::numbers::pi / 180;

inline blocks::Block rectangle(Vec3 low, Vec3 high, blocks::CellCounts cells) {
  return blocks::block_of(cells, [&](int i, int j) {
    return Vec3{std::lerp(low.x, high.x, 1.0 * i / cells[0]), std::lerp(low.y, high.y, 1.0 * j / cells[1]),
                0};
  });
}

// A C-grid: a wake on x = 1..2, and a body on x = 0..1 whose tail is a cusp.
inline blocks::Block c_grid(double thickness, double first_row) {
  return blocks::block_of({400, 2}, [&](int i, int j) {
    const double x = std::abs(i - 200) / 100.0;
    const double half = x < 1 ? thickness * std::sqrt(x) * (1 - x) * (1 - x) : 0;
    const double out = j * first_row;
    return i == 200 ? Vec3{-out, 0, 0} : Vec3{x, (i < 200 ? -1 : 1) * (half + out), 0};
  });
}

inline std::vector<std::string> described(const std::vector<blocks::Connection>& connections) {
  std::vector<std::string> lines(connections.size());
  std::transform(connections.begin(), connections.end(), lines.begin(), [](const blocks::Connection& c) {
    return blocks::describe(c.from) + " = " + blocks::describe(c.to);
  });
  return lines;
}

inline Vec3 point_on(const blocks::BlockGrid& grid, const blocks::Stretch& stretch, int k) {
  return blocks::side_point(grid.blocks[stretch.block], stretch.side,
                            stretch.first + (stretch.last > stretch.first ? k : -k));
}

inline std::map<std::string, double> patch_lengths(const blocks::BlockGrid& grid) {
  std::map<std::string, double> lengths;
  for (const blocks::Patch& patch : grid.patches) {
    for (const blocks::Stretch& stretch : patch.stretches) {
      for (int k = 0; k < stretch.last - stretch.first; ++k) {
        lengths[patch.name] += norm(point_on(grid, stretch, k + 1) - point_on(grid, stretch, k));
      }
    }
  }
  return lengths;
}

// Each edge has one boundary, and joined nodes have the same bits.
inline void expect_whole(const blocks::BlockGrid& grid) {
  std::map<std::tuple<int, blocks::BlockSide, int>, int> uses;
  const auto use = [&](const blocks::Stretch& stretch) {
    for (int k = std::min(stretch.first, stretch.last); k < std::max(stretch.first, stretch.last); ++k) {
      ++uses[{stretch.block, stretch.side, k}];
    }
  };
  for (const blocks::Connection& c : grid.connections) {
    use(c.from);
    use(c.to);
    ASSERT_EQ(c.from.last - c.from.first, std::abs(c.to.last - c.to.first));
    for (int k = 0; k <= c.from.last - c.from.first; ++k) {
      ASSERT_LE(norm(point_on(grid, c.from, k) + c.shift - point_on(grid, c.to, k)), 1e-14 * norm(c.shift));
    }
  }
  for (const blocks::Patch& patch : grid.patches) {
    EXPECT_NE(patch.kind, blocks::PatchKind::periodic);
    std::for_each(patch.stretches.begin(), patch.stretches.end(), use);
  }
  const std::vector<blocks::SideEdge> edges = blocks::side_edges(grid.blocks);
  EXPECT_EQ(uses.size(), edges.size());
  for (const blocks::SideEdge& edge : edges) {
    ASSERT_EQ((uses[{edge.place.block, edge.place.side, edge.place.first}]), 1)
        << blocks::describe(edge.place);
  }
}

}  // namespace bruit::test
