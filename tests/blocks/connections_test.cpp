#include "blocks/connections.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "blocks/spacing.hpp"
#include "support/block_checks.hpp"
#include "support/connections.hpp"

namespace bruit::blocks {
namespace {

using test::c_grid;
using test::described;
using test::rectangle;
using testing::ElementsAre;

TEST(FindConnections, JoinsPartOfAnISideToAReversedJSide) {
  const Block turned = block_of({3, 2}, [](int i, int j) { return Vec3{4.0 + j, 4.0 - i, 0}; });
  EXPECT_THAT(described(test::find_connections({rectangle({}, {4, 6, 0}, {4, 6}), turned})),
              ElementsAre("block 1, side i+, nodes 2 to 5 = block 2, side j-, nodes 4 to 1"));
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

}  // namespace
}  // namespace bruit::blocks
