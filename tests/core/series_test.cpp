#include "core/series.hpp"

#include <gtest/gtest.h>

namespace bruit {
namespace {

TEST(Series, StatisticsAreThoseOfTheLinesBetweenSamples) {
  const Series series = {{0, 1, 4}, {0, 3, -3}};
  const Statistics statistics = series.over({0.5, 3});
  EXPECT_DOUBLE_EQ(statistics.mean, (0.5 * 2.25 + 2 * 1) / 2.5);
  EXPECT_DOUBLE_EQ(statistics.min, -1);
  EXPECT_DOUBLE_EQ(statistics.max, 3);
  EXPECT_DOUBLE_EQ(series.at(9), -3);
}

}  // namespace
}  // namespace bruit
