#include "surface/imaging/lumen_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <utility>

#include "core/error.hpp"

namespace bruit::surface {
namespace {

struct Histogram {
  static constexpr std::size_t most_listed = 30;

  float low = HUGE_VALF;
  float high = -HUGE_VALF;
  bool whole = true;
  std::map<float, std::size_t> counts;  // incomplete once there are more than most_listed

  // A grey image has more.
  bool has_few_values() const {
    return counts.size() == 2 || (whole && counts.size() <= (low < 0 ? 8 : most_listed));
  }
};

Histogram histogram_of(const Image& image) {
  Histogram histogram;
  for (auto run = image.values.begin(); run != image.values.end();) {
    const float value = *run;
    const auto end = std::find_if(run, image.values.end(), [&](float other) { return other != value; });
    histogram.low = std::min(histogram.low, value);
    histogram.high = std::max(histogram.high, value);
    histogram.whole = histogram.whole && value == std::floor(value);
    if (histogram.counts.size() <= Histogram::most_listed) {
      histogram.counts[value + 0.0F] += end - run;
    }
    run = end;
  }
  return histogram;
}

std::string values_text(const Histogram& histogram) {
  if (histogram.counts.size() > (histogram.whole ? Histogram::most_listed : 2)) {
    return fmt::format("values from {:g} to {:g}", histogram.low, histogram.high);
  }
  std::vector<std::string> parts;
  parts.reserve(histogram.counts.size());
  for (const auto& [value, count] : histogram.counts) {
    parts.push_back(fmt::format("{:g} ({} voxels)", value, count));
  }
  return fmt::format("the values {}", fmt::join(parts, ", "));
}

// Calls visit(voxel, neighbour) for each pair on opposite sides of the level.
template <class Visit>
void for_each_crossing(const Image& image, double level, const Visit& visit) {
  for_each_voxel(image.size, [&](const Int3& voxel) {
    for (int axis = 0; axis < 3; ++axis) {
      if (const Int3 next = voxel + along(axis);
          next[axis] < image.size[axis] && (image.at(voxel) < level) != (image.at(next) < level)) {
        visit(voxel, next);
      }
    }
  });
}

double quantile(std::vector<float>& values, double share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// A level set passes through zero at much the same slope everywhere, and goes on doing so for a few voxels.
// In a scan, zero lies in the noise or on edges of every strength.
bool is_level_set(const Image& image, const Histogram& histogram) {
  std::vector<float> slopes;
  std::vector<float> jumps;
  const std::array across{image.across(0), image.across(1), image.across(2)};
  for_each_crossing(image, 0, [&](const Int3& voxel, const Int3& next) {
    // A thin vessel has a crease along its axis, so the slope is taken outside.
    const Int3 outer = (image.at(voxel) < 0) == (image.values[0] < 0) ? voxel : next;
    Vec3 gradient;
    for (int axis = 0; axis < 3; ++axis) {
      const Int3 before = image.nearest(outer - along(axis));
      const Int3 after = image.nearest(outer + along(axis));
      gradient += across[axis] * ((double{image.at(after)} - image.at(before)) / (after - before)[axis]);
    }
    slopes.push_back(static_cast<float>(norm(gradient)));
    jumps.push_back(std::abs(image.at(next) - image.at(voxel)));
  });
  if (slopes.empty() || histogram.whole) {
    return false;
  }
  const bool clamped = std::abs(histogram.low + histogram.high) < 1e-3 * histogram.high;
  const double outside = image.values[0] < 0 ? -histogram.low : histogram.high;
  return clamped ||
         (quantile(slopes, 0.9) < 2.5 * quantile(slopes, 0.1) && outside > 2.5 * quantile(jumps, 0.5));
}

// Nearly all of it is sure one way or the other.
bool is_probability(const Image& image, const Histogram& histogram) {
  const auto count_above = [&](float level) {
    return std::ranges::count_if(image.values, [&](float value) { return value > level; });
  };
  return histogram.low > -0.01 && histogram.high < 1.01 && 3 * count_above(0.9F) > count_above(0.1F) &&
         2 * count_above(0.1F) < std::ssize(image.values);
}

[[noreturn]] void ask_for_labels(const std::string& contents) {
  throw InputError(
      fmt::format("The image has {}. Name the lumen's with geometry.labels = [...], or --label.", contents));
}

double find_level(const Image& image, const Histogram& histogram) {
  if (histogram.counts.size() == 2) {
    return (double{histogram.low} + histogram.high) / 2;
  }
  if (histogram.has_few_values() && histogram.low >= 0) {
    ask_for_labels(values_text(histogram));
  }
  if (is_probability(image, histogram)) {
    return 0.5;
  }
  if (!is_level_set(image, histogram)) {
    throw InputError(fmt::format(
        "The image has {}, and is neither a mask nor a level set. Give the value at the wall with "
        "geometry.level, or --level{}.",
        values_text(histogram),
        histogram.whole ? "; or the lumen's labels with geometry.labels, or --label" : ""));
  }
  return 0;
}

// A vessel takes up little of its image's border.
bool lumen_is_below(const Image& image, double level) {
  double border = 0;
  double below = 0;
  for (int axis = 0; axis < 3; ++axis) {
    Int3 side = image.size;
    side[axis] = 1;
    for_each_voxel(side, [&](const Int3& voxel) {
      border += 2;
      below +=
          int{image.at(voxel) < level} + int{image.at(voxel + along(axis) * (image.size[axis] - 1)) < level};
    });
  }
  if (std::abs(below / border - 0.5) < 0.15) {
    throw InputError(fmt::format(
        "{:.0f}% of the image's border is below {:g}, so either side could be the lumen. Say which with "
        "geometry.inside = \"above\" or \"below\", or --inside.",
        100 * below / border, level));
  }
  return below < border / 2;
}

// Distances made from a mask, and probabilities that are all but sure, put the wall half-way everywhere.
bool is_staircase(const Image& field) {
  std::size_t crossings = 0;
  std::size_t half_way = 0;
  for_each_crossing(field, 0, [&](const Int3& voxel, const Int3& next) {
    ++crossings;
    half_way += std::abs(field.at(voxel) + field.at(next)) < 0.2 * std::abs(field.at(voxel) - field.at(next));
  });
  return 3 * half_way > 2 * crossings;
}

// Labels stay the same right up to the wall, where grey values and distances slope towards it. Nor can a side
// that has one value throughout tell how far the wall is.
bool is_step(const Image& field) {
  std::size_t crossings = 0;
  std::size_t flat = 0;
  const auto stays = [&](const Int3& voxel, const Int3& across) {
    return field.at(field.nearest(voxel + voxel - across)) == field.at(voxel);
  };
  for_each_crossing(field, 0, [&](const Int3& voxel, const Int3& next) {
    ++crossings;
    flat += stays(voxel, next) && stays(next, voxel);
  });
  const auto fills_its_side = [&](float extreme) {
    return std::ranges::all_of(field.values,
                               [&](float value) { return value == extreme || (value < 0) != (extreme < 0); });
  };
  const auto [low, high] = std::ranges::minmax(field.values);
  return 2 * flat > crossings || fills_its_side(low) || fills_its_side(high);
}

// `depth` is negative at the offsets of the lumen's voxels, of which there must be some.
template <class Depth>
Image cropped(const Image& image, const Depth& depth) {
  constexpr int margin = 2;
  Bounds bounds;
  for_each_voxel(image.size, [&](const Int3& voxel) {
    if (depth(image.offset(voxel)) < 0) {
      bounds.add(voxel.as<double>());
    }
  });
  const Int3 low = image.nearest(bounds.low.as<int>() - Int3{1, 1, 1} * margin);
  const Int3 high = image.nearest(bounds.high.as<int>() + Int3{1, 1, 1} * margin);
  Image field{high - low + Int3{1, 1, 1}, image.to_space(low.as<double>()), image.steps, {}};
  field.values.reserve(field.voxel_count());
  for_each_voxel(field.size,
                 [&](const Int3& voxel) { field.values.push_back(depth(image.offset(low + voxel))); });
  return field;
}

LumenField from_labels(const Image& image, const Histogram& histogram, const std::vector<Label>& labels,
                       const geometry::Segments& segments) {
  if (!histogram.whole) {
    throw InputError(fmt::format(
        "The image has {}, which are not all whole, so it is no label map. Give a level in place of labels.",
        values_text(histogram)));
  }
  LabelChoice choice(image, segments);
  for (const Label& label : labels) {
    if (!choice.add(label)) {
      throw InputError(fmt::format("No voxel has the label {}: the image has {}.", label.text(),
                                   segments.names.empty() ? values_text(histogram) : choice.names_text()));
    }
  }
  return {cropped(image, [&](std::size_t offset) { return choice.holds(offset) ? -1.0F : 1.0F; }),
          true,
          labels_text(labels),
          {}};
}

LumenField from_level(const Image& image, const Histogram& histogram, const LumenRule& rule) {
  if (histogram.low == histogram.high) {
    throw InputError(fmt::format("Every voxel is {:g}, so the image shows no vessel.", histogram.low));
  }
  const double level = rule.level ? *rule.level : find_level(image, histogram);
  if (!(level > histogram.low && level <= histogram.high)) {
    throw InputError(
        fmt::format("The level {:g} parts nothing: the image has {}.", level, values_text(histogram)));
  }
  const bool below = rule.is_below ? *rule.is_below : lumen_is_below(image, level);
  const double scale = 1 / (double{histogram.high} - histogram.low);
  const auto depth = [&](std::size_t offset) {
    const float value = image.values[offset];
    const float size = std::max(static_cast<float>(std::abs(value - level) * scale), FLT_MIN);
    return (value < level) == below ? -size : size;
  };
  LumenField field{
      cropped(image, depth), false, fmt::format("{} {:g}", below ? "below" : "above", level), {}};
  field.is_mask = histogram.has_few_values() || is_step(field.image) || is_staircase(field.image);
  if (below && !rule.is_below && histogram.low >= 0 && !rule.level) {
    field.warnings.push_back(fmt::format(
        "The lumen is taken to be the voxels below {:g}, since the others fill the image's border. Set "
        "geometry.inside to confirm or change that.",
        level));
  }
  return field;
}

// A voxel is above a level if it is so in any layer.
Image highest_of_layers(Image image, const std::vector<Image>& upper_layers) {
  for (const Image& layer : upper_layers) {
    std::ranges::transform(image.values, layer.values, image.values.begin(), std::ranges::max);
  }
  return image;
}

}  // namespace

LumenField lumen_field(const Image& image, const LumenRule& rule, const geometry::Segments& segments) {
  const Histogram histogram = histogram_of(image);
  if (!rule.labels.empty()) {
    return from_labels(image, histogram, rule.labels, segments);
  }
  const bool has_layers = !segments.upper_layers.empty();
  if (!rule.level && segments.names.size() > 1 &&
      (has_layers || (histogram.whole && histogram.counts.size() > 2))) {
    ask_for_labels(LabelChoice(image, segments).names_text());
  }
  if (has_layers) {
    const Image highest = highest_of_layers(image, segments.upper_layers);
    return from_level(highest, histogram_of(highest), rule);
  }
  return from_level(image, histogram, rule);
}

}  // namespace bruit::surface
