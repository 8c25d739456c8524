#include "surface/imaging/lumen_field.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

#include "core/error.hpp"
#include "support/files.hpp"
#include "support/sampled_vessels.hpp"
#include "surface/imaging/join_masks.hpp"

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

TEST(LumenField, NeverReadsLabelsAsALevelSetNorGreyValuesAsLabels) {
  const Capsule tube = through_origin({0, 0, 1}, 5);
  const auto is_mask = [&](double level, const test::Field& value) {
    return lumen_field(sampled(block({24, 24, 300}), value), {level, {}, {}}).is_mask;
  };
  for (const int count : {10, 100, 300}) {
    const auto label = [&](const Vec3& p) { return 1 + static_cast<int>(p.z + 150) % count; };
    EXPECT_TRUE(is_mask(0.5, [&](const Vec3& p) { return tube(p) < 0 ? label(p) : 0; })) << count;
    EXPECT_TRUE(is_mask(1000, [&](const Vec3& p) { return label(p) + (tube(p) < 0 ? 1000 : 0); })) << count;
    EXPECT_TRUE(is_mask(0.5, [&](const Vec3& p) {
      return tube(p) < 0 ? label(p + Vec3{0, 0, 7 * (p.x + 12)}) : 0;
    })) << count;
  }
  // Bytes that give the share of each voxel that is lumen.
  EXPECT_FALSE(
      is_mask(128, [&](const Vec3& p) { return std::round(255 * std::clamp(0.5 - tube(p), 0.0, 1.0)); }));
}

TEST(LumenField, TakesLabelsByRangeAndByNameFromAnyLayer) {
  const auto slabs = [](int thickness) {
    return sampled(block({4, 4, 12}), [=](const Vec3& p) { return static_cast<int>(p.z + 6) / thickness; });
  };
  const geometry::Segments segments{{{"Aorta", 1, 0}, {"vein", 5, 0}, {"clot", 1, 1}, {"unused", 9, 1}},
                                    {slabs(6)}};
  const auto slices = [&](const std::vector<std::string>& texts, std::optional<double> level = {}) {
    LumenRule rule{level, level ? std::optional(false) : std::nullopt, {}};
    std::ranges::transform(texts, std::back_inserter(rule.labels), Label::parse);
    return std::ranges::count_if(lumen_field(slabs(2), rule, segments).image.values,
                                 [](float value) { return value < 0; }) /
           16;
  };
  EXPECT_EQ(slices({"aorta"}), 2);
  EXPECT_EQ(slices({"clot"}), 6);
  EXPECT_EQ(slices({"clot", "vein", "2"}), 8);
  EXPECT_EQ(slices({"3-99"}), 6);
  EXPECT_EQ(slices({}, 0.5), 10);
  EXPECT_THAT(test::refusal([&] { slices({}); }), HasSubstr(R"("Aorta" (1), "vein" (5), "clot" (1). Name)"));
  EXPECT_THAT(test::refusal([&] { slices({"1"}); }), HasSubstr("several layers have the label 1"));
  for (const char* absent : {"unused", "liver", "6-9"}) {
    EXPECT_THAT(test::refusal([&] { slices({absent}); }), HasSubstr("No voxel has the label"));
  }
  for (const char* wrong : {"", "0", "-3", "5-2", "1-", "1.5", "1-2-3", "99999999999"}) {
    EXPECT_THAT(test::refusal([&] { slices({wrong}); }), HasSubstr("is no label"));
  }
}

TEST(JoinMask, PlacesVoxelsHoweverTheyAreCroppedAndOrdered) {
  const test::Field ball = [](const Vec3& p) { return norm(p - Vec3{9, 1, -2}) - 3; };
  const Capsule tube = through_origin({0, 0, 1}, 3);
  Image field = sampled(block({10, 10, 12}), tube);
  Image other{{9, 11, 10}, field.to_space({19, 0, -1}), {Vec3{0, 0, 1}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}}, {}};
  join_mask(field, sampled(other, ball));
  EXPECT_EQ(field.size, (Int3{20, 10, 13}));
  for_each_voxel(field.size, [&](const Int3& voxel) {
    const Vec3 p = field.to_space(voxel.as<double>());
    EXPECT_EQ(field.at(voxel) < 0, ball(p) < 0 || (tube(p) < 0 && voxel.z > 0));
  });

  const auto refusal = [&](const Vec3& shift, double stretch) {
    Image moved = sampled(other, ball);
    moved.origin += shift;
    moved.steps[0] = moved.steps[0] * stretch;
    return test::refusal([&] { join_mask(field, moved); });
  };
  EXPECT_THAT(refusal({0.3, 0, 0}, 1), HasSubstr("Resample"));
  EXPECT_THAT(refusal({}, 1.1), HasSubstr("Resample"));
  EXPECT_THAT(refusal({}, 2), HasSubstr("Resample"));
  EXPECT_THAT(refusal({5000, 5000, 5000}, 1), HasSubstr("limit"));
}

}  // namespace
}  // namespace bruit::surface
