#include "blocks/block_grid.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/block_checks.hpp"
#include "support/files.hpp"

namespace bruit::blocks {
namespace {

using test::rectangle;
using test::refusal;
using testing::AllOf;
using testing::HasSubstr;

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

}  // namespace
}  // namespace bruit::blocks
