#include "models/vessel/circulation/layers.hpp"

#include <gmock/gmock.h>

namespace bruit::vessel {
namespace {

using testing::Each;

constexpr int count = 200;
const std::vector<int> one_level(count);
constexpr NextGrid roomy = {.error = 0.04, .ratio = 1.5, .room = 100};

// Its stations are a tenth of its width apart.
std::vector<geometry::Station> pipe() {
  std::vector<geometry::Station> stations;
  for (int k = 0; k < count; ++k) {
    stations.push_back({Vec3{1, 2, 2} * (k / 30.0), 0.8, 1, k - 1, k > 0 ? 0.1 : 0});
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
  const std::vector<int> levels = refine_layers(pipe(), one_level, thin_between(90, 105), roomy);
  EXPECT_THAT(std::span(levels).subspan(92, 11), Each(1));
  EXPECT_THAT(std::span(levels).first(84), Each(0));
  EXPECT_THAT(std::span(levels).subspan(111), Each(0));
}

TEST(Layers, OneThatIsAsThinEverywhereGetsNone) {
  EXPECT_EQ(refine_layers(pipe(), one_level, std::vector(count, Layer{0.12 / count, 9}), roomy), one_level);
}

TEST(Layers, ALevelThatWouldNotFitIsLeftOut) {
  EXPECT_EQ(refine_layers(pipe(), one_level, thin_between(90, 105), {0.04, 1.5, 1.5}), one_level);
}

TEST(Layers, NoLevelIsAddedIfTheNextGridIsEnough) {
  EXPECT_EQ(refine_layers(pipe(), one_level, thin_between(90, 105), {0.13, 1.5, 100}), one_level);
}

}  // namespace
}  // namespace bruit::vessel
