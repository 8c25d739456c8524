#include "blocks/simple_grids.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>

#include "blocks/airfoil_grid.hpp"
#include "blocks/split_grid.hpp"
#include "support/block_checks.hpp"
#include "support/files.hpp"

namespace bruit::blocks {
namespace {

using std::numbers::pi;
using test::degree;
using test::expect_whole;
using test::patch_lengths;
using test::refusal;
using testing::HasSubstr;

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

}  // namespace
}  // namespace bruit::blocks
