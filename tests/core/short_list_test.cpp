#include "core/short_list.hpp"

#include <gtest/gtest.h>

namespace bruit {
namespace {

TEST(ShortList, NamesThreeAndCountsTheRest) {
  EXPECT_EQ(short_list({"a", "b", "c"}, "!"), "a, b, c");
  EXPECT_EQ(short_list({"a", "b", "c", "d", "e"}, "!"), "a, b, c and 2 more!");
}

}  // namespace
}  // namespace bruit
