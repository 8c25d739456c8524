#include "models/vessel/circulation/layers.hpp"

#include <gmock/gmock.h>

namespace bruit::vessel {
namespace {

using testing::Each;

constexpr int count = 200;
const std::vector<int> one_level(count);
constexpr NextGrid usual = {.error = 0.04, .ratio = 1.5};

// Its stations are a tenth of its width apart.
std::vector<geometry::Station> pipe() {
  std::vector<geometry::Station> stations(count);
  for (int k = 0; k < count; ++k) {
    stations[k] = {Vec3{1, 2, 2} * (k / 30.0), 0.8, 1, k - 1, k > 0 ? 0.1 : 0};
  }
  return stations;
}

// These stations have nine tenths of the error.
std::vector<Layer> thin_between(int first, int end) {
  std::vector<Layer> layers(count, {0.012 / (count - end + first), 3});
  std::fill(layers.begin() + first, layers.begin() + end, Layer{0.108 / (end - first), 9});
  return layers;
}

TEST(Layers, TheErrorFallsWithTheSquareOfTheSpacingOnceTheGridHoldsThem) {
  Layer layer = {0.02, 2};
  layer.add({0.06, 6});
  EXPECT_DOUBLE_EQ(layer.error(2), 0.08);
  EXPECT_DOUBLE_EQ(layer.error(10), 0.08 * 0.05);
}

TEST(Layers, AThinOneGetsALevelOfItsOwn) {
  const std::vector<bool> chosen = layers_to_refine(pipe(), one_level, thin_between(90, 105), usual);
  EXPECT_TRUE(chosen[97]);
  EXPECT_THAT(std::vector(chosen.begin(), chosen.begin() + 83), Each(false));
  EXPECT_THAT(std::vector(chosen.begin() + 112, chosen.end()), Each(false));
}

TEST(Layers, OneThatIsAsThinEverywhereGetsNone) {
  EXPECT_THAT(layers_to_refine(pipe(), one_level, std::vector(count, Layer{0.12 / count, 9}), usual),
              Each(false));
}

TEST(Layers, NoLevelIsAddedIfTheNextGridIsEnough) {
  EXPECT_THAT(layers_to_refine(pipe(), one_level, thin_between(90, 105), {0.13, 1.5}), Each(false));
}

}  // namespace
}  // namespace bruit::vessel
