#include "surface/imaging/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace bruit::surface {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// Zero if it is none.
int label_number(std::string_view text) {
  text = without_blanks(text);
  int number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

}  // namespace

Label Label::parse(std::string_view text) {
  Label label;
  if (text.find_first_not_of("0123456789-. ") != std::string_view::npos) {
    label.name = without_blanks(text);
    return label;
  }
  const std::size_t dash = text.find('-');
  label.first = label_number(text.substr(0, dash));
  label.last = dash == std::string_view::npos ? label.first : label_number(text.substr(dash + 1));
  if (label.first < 1 || label.last < label.first || label.last > highest_label) {
    throw LabelError(fmt::format(
        "{:?} is no label; give a whole number from 1 to {}, a rising range such as 1-12, or a name", text,
        highest_label));
  }
  return label;
}

std::string Label::text() const {
  return !name.empty() ? name : first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
}

bool Label::is_called(std::string_view other) const {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(text(), without_blanks(other), {}, lower, lower);
}

std::string labels_text(const std::vector<Label>& labels) {
  std::vector<std::string> texts(labels.size());
  std::ranges::transform(labels, texts.begin(), &Label::text);
  const bool is_one = labels.size() == 1 && labels[0].first == labels[0].last;
  return fmt::format("label{} {}", is_one ? "" : "s", fmt::join(texts, ", "));
}

LabelChoice::LabelChoice(const geometry::Image& image, const geometry::Segments& segments)
    : names_(segments.names), layers_{{&image, {}, {}}} {
  for (const geometry::Image& upper : segments.upper_layers) {
    layers_.push_back({&upper, {}, {}});
  }
  for (Layer& layer : layers_) {
    std::unique_copy(layer.image->values.begin(), layer.image->values.end(),
                     std::inserter(layer.present, layer.present.end()));
  }
}

bool LabelChoice::add(const Label& label) {
  bool found = false;
  if (!label.name.empty()) {
    for (const geometry::Segments::Name& name : names_) {
      if (label.is_called(name.text) && has_voxels(name)) {
        layers_[name.layer].chosen.insert(static_cast<float>(name.label));
        found = true;
      }
    }
    return found;
  }
  std::set<float> seen;
  for (Layer& layer : layers_) {
    for (auto value = layer.present.lower_bound(static_cast<float>(label.first));
         value != layer.present.end() && *value <= static_cast<float>(label.last); ++value) {
      if (!seen.insert(*value).second) {
        throw InputError(
            fmt::format("Segments in several layers have the label {:.0f}: the image has {}. Give their "
                        "names in place of numbers.",
                        *value, names_text()));
      }
      layer.chosen.insert(*value);
    }
  }
  return !seen.empty();
}

bool LabelChoice::holds(std::size_t offset) const {
  return std::ranges::any_of(
      layers_, [&](const Layer& layer) { return layer.chosen.contains(layer.image->values[offset]); });
}

std::string LabelChoice::names_text() const {
  std::vector<std::string> parts;
  for (const geometry::Segments::Name& name : names_) {
    if (has_voxels(name)) {
      parts.push_back(fmt::format("{:?} ({})", name.text, name.label));
    }
  }
  return parts.empty() ? "only empty segments" : fmt::format("the segments {}", fmt::join(parts, ", "));
}

bool LabelChoice::has_voxels(const geometry::Segments::Name& name) const {
  return name.label > 0 && layers_[name.layer].present.contains(static_cast<float>(name.label));
}

}  // namespace bruit::surface
