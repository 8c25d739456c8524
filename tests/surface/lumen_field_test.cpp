#include "surface/imaging/lumen_field.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

#include "core/error.hpp"
#include "support/sampled_vessels.hpp"

namespace bruit::surface {
namespace {

using test::block;
using test::Capsule;
using test::sampled;
using test::through_origin;
using testing::AllOf;
using testing::HasSubstr;

TEST(LumenField, FindsTheRuleOrSaysWhatItLacks) {
  const Capsule tube = through_origin({0.1, 0, 1}, 5);
  const auto rule_of = [&](const std::function<double(double)>& value, const LumenRule& rule = {}) {
    const Image image = sampled(block({24, 24, 12}), [&](const Vec3& p) { return value(tube(p)); });
    try {
      const LumenField field = lumen_field(image, rule);
      return field.description + (field.is_mask ? ", mask" : "") + (field.warnings.empty() ? "" : ", warned");
    } catch (const InputError& error) {
      return std::string(error.what());
    }
  };
  EXPECT_EQ(rule_of([](double d) { return d < 0 ? 255 : 0; }), "above 127.5, mask");
  EXPECT_EQ(rule_of([](double d) { return d < 0 ? 0 : 1; }), "below 0.5, mask, warned");
  EXPECT_EQ(rule_of([](double d) { return std::clamp(d, -2.0, 2.0); }), "below 0");
  EXPECT_EQ(rule_of([](double d) { return 1 / (1 + std::exp(3 * d)); }), "above 0.5");
  EXPECT_EQ(rule_of([](double d) { return 1 / (1 + std::exp(90 * d)); }), "above 0.5, mask");
  EXPECT_THAT(rule_of([](double) { return 0; }), HasSubstr("Every voxel is 0"));

  const auto labels = [](double d) { return d < 0 ? 3 : d < 2 ? 7 : 0; };
  EXPECT_THAT(rule_of(labels), AllOf(HasSubstr(", 3 ("), HasSubstr(", 7 ("), HasSubstr("geometry.labels")));
  EXPECT_EQ(rule_of(labels, {{}, {}, {3, 7}}), "labels 3, 7, mask");
  EXPECT_THAT(rule_of(labels, {{}, {}, {4}}), HasSubstr("No voxel has the label 4"));

  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  for (const double background : {-100.0, 0.0, 40.0}) {
    for (const double deviation : {0.0, 20.0}) {
      const auto scan = [&](double d) {
        return background + 400 / (1 + std::exp(2 * d)) + deviation * noise(random);
      };
      EXPECT_THAT(rule_of(scan), HasSubstr("geometry.level")) << background << ' ' << deviation;
      EXPECT_EQ(rule_of(scan, {200, {}, {}}), "above 200");
      EXPECT_THAT(rule_of(scan, {2000, {}, {}}), HasSubstr("parts nothing"));
    }
  }
  EXPECT_THAT(rule_of([](double d) { return d; }, {6.8, {}, {}}), HasSubstr("geometry.inside"));
  EXPECT_EQ(rule_of([](double d) { return d; }, {6, true, {}}), "below 6");
}

}  // namespace
}  // namespace bruit::surface
