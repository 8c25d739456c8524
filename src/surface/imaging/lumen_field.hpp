// Which voxels of an image are the lumen.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/image.hpp"
#include "surface/imaging/labels.hpp"

namespace bruit::surface {

using geometry::along;
using geometry::for_each_voxel;
using geometry::Image;

// What is not given is found from the image.
struct LumenRule {
  std::optional<double> level;
  std::optional<bool> is_below;
  std::vector<Label> labels;
};

struct LumenField {
  // Negative in the lumen. It is cropped, but the lumen reaches its border only where that is the image's.
  Image image;
  bool is_mask = false;     // whether the values tell only the side, and not how far the wall is
  std::string description;  // of the rule as it was resolved, such as "below 0"
  std::vector<std::string> warnings;
};

// Throws InputError where the rule leaves a doubt that the image does not settle, or selects nothing.
LumenField lumen_field(const Image& image, const LumenRule& rule, const geometry::Segments& segments = {});

}  // namespace bruit::surface
