// Labels by number, by range and by name, and the voxels that have them.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "geometry/image.hpp"

namespace bruit::surface {

// Voxels are floats, which hold whole numbers up to this.
inline constexpr int highest_label = 1 << 24;

class LabelError : public InputError {
 public:
  using InputError::InputError;
};

// A name, or else the numbers from `first` to `last`.
struct Label {
  Label(int number = 0) : first(number), last(number) {}

  // From "14", "1-12" or "aorta". Throws LabelError.
  static Label parse(std::string_view text);

  bool operator==(const Label&) const = default;
  bool is_number() const { return name.empty() && first == last; }
  std::string text() const;
  // In any letter case.
  bool is_called(std::string_view other) const;

  int first;
  int last;
  std::string name;
};

// Such as "labels 3, 5-9, aorta".
std::string labels_text(const std::vector<Label>& labels);

// Some of the labels in one file, whose image and segments must outlive it.
class LabelChoice {
 public:
  LabelChoice(const geometry::Image& image, const geometry::Segments& segments);

  // Returns whether any voxel has it. Throws InputError for a number that several layers use.
  bool add(const Label& label);
  bool holds(std::size_t offset) const;

  // Such as `the segments "aorta" (1), "vein" (2)`, of those that have voxels.
  std::string names_text() const;

 private:
  struct Layer {
    const geometry::Image* image;
    std::set<float> present;
    std::set<float> chosen;
  };

  bool has_voxels(const geometry::Segments::Name& name) const;

  const std::vector<geometry::Segments::Name>& names_;
  std::vector<Layer> layers_;
};

}  // namespace bruit::surface
