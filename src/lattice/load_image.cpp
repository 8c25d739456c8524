#include "lattice/load_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "io/input_file.hpp"
#include "io/read_image.hpp"
#include "io/read_surface.hpp"
#include "surface/imaging/image_vessel.hpp"
#include "surface/imaging/join_masks.hpp"

namespace bruit::lattice {
namespace {

namespace fs = std::filesystem;
using surface::Label;

struct ImageLumen {
  surface::LumenField field;
  std::string grid;  // in words
  std::vector<std::string> notes;
};

bool names_images(const fs::path& path) {
  return io::is_image(path) || !io::images_in(path).empty();
}

std::string stems_text(const std::vector<fs::path>& files) {
  std::vector<std::string> stems(files.size());
  std::ranges::transform(files, stems.begin(), io::image_stem);
  return fmt::format("{}", fmt::join(stems, ", "));
}

io::ImageFile read_in_unit(const fs::path& path, const LengthUnit& unit) {
  io::ImageFile file = io::read_image(path);
  // ITK writes "mm" whatever the numbers are in, so the user may know better.
  if (file.unit && std::abs(*file.unit / unit.metres - 1) > 1e-6) {
    file.warnings.push_back(
        fmt::format("The image gives its unit as {}, but it is read in {} as asked. Check the vessel's size.",
                    quantity_text(*file.unit, dimension::length), unit.name));
  }
  return file;
}

ImageLumen lumen_in(const fs::path& path, const io::ImageFile& file, const surface::LumenRule& rule,
                    const LengthUnit& unit) {
  const auto& [size, origin, steps, values] = file.image;
  ImageLumen lumen{
      blaming(path.string(), [&] { return surface::lumen_field(file.image, rule, file.segments); }),
      fmt::format("{} x {} x {} voxels of {:.4g} x {:.4g} x {:.4g} {}{}", size.x, size.y, size.z,
                  norm(steps[0]), norm(steps[1]), norm(steps[2]), unit.name,
                  file.frame.empty() ? "" : " in " + file.frame),
      file.notes};
  lumen.field.warnings.insert(lumen.field.warnings.begin(), file.warnings.begin(), file.warnings.end());
  return lumen;
}

// The images to be joined, and the labels to be sought inside them.
struct MaskFiles {
  std::vector<fs::path> files;
  std::vector<Label> labels;
  bool are_named = false;
};

// A folder's labels are the names of its files, and so may those of a list be. The other files are not read.
MaskFiles choose_masks(const Case::Geometry& geometry) {
  constexpr std::size_t most_unnamed = 50;  // TotalSegmentator writes over 100 organs
  MaskFiles masks{{}, geometry.lumen.labels};
  bool has_folder = false;
  for (const fs::path& path : geometry.surface) {
    if (!names_images(path)) {
      io::refuse_file(
          path, "this is no image, and only images can be joined to images. Give one kind or the other.");
    }
    const std::vector<fs::path> inside = io::images_in(path);
    if (inside.size() > most_unnamed && masks.labels.empty()) {
      io::refuse_file(
          path, fmt::format(
                    "the folder has the masks {}. Name the lumen's with geometry.labels = [...], or --label.",
                    stems_text(inside)));
    }
    has_folder = has_folder || !inside.empty();
    std::ranges::copy(inside.empty() ? std::vector{path} : inside, std::back_inserter(masks.files));
  }
  const auto names = [](const Label& label, const fs::path& file) {
    return label.is_called(io::image_stem(file));
  };
  const auto stray = std::ranges::find_if(masks.labels, [&](const Label& label) {
    return std::ranges::none_of(masks.files, [&](const fs::path& file) { return names(label, file); });
  });
  if (has_folder && stray != masks.labels.end()) {
    io::refuse_file(
        geometry.surface[0],
        fmt::format("no mask has the name {}. Choose among {}, or give the file that has that label.",
                    stray->text(), stems_text(masks.files)));
  }
  masks.are_named = !masks.labels.empty() && stray == masks.labels.end();
  if (masks.are_named) {
    std::erase_if(masks.files, [&](const fs::path& file) {
      return std::ranges::none_of(masks.labels, [&](const Label& label) { return names(label, file); });
    });
    masks.labels.clear();
  }
  return masks;
}

// For one of several files, or nothing if it has no part in the lumen.
std::optional<surface::LumenRule> rule_for(const io::ImageFile& file, surface::LumenRule rule) {
  if (!rule.labels.empty()) {
    surface::LabelChoice choice(file.image, file.segments);
    std::erase_if(rule.labels, [&](const Label& label) { return !choice.add(label); });
    return rule.labels.empty() ? std::nullopt : std::optional(rule);
  }
  const auto [low, high] = std::ranges::minmax(file.image.values);
  // A mask that is cropped to its vessel may fill most of its border.
  if (low == 0 && !rule.is_below) {
    rule.is_below = false;
  }
  return low == 0 && high == 0 && file.segments.upper_layers.empty() ? std::nullopt : std::optional(rule);
}

void add_new(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  for (const std::string& line : more) {
    if (std::ranges::find(lines, line) == lines.end()) {
      lines.push_back(line);
    }
  }
}

// One file is in memory at a time.
ImageLumen joined_lumen(const Case::Geometry& geometry) {
  const MaskFiles masks = choose_masks(geometry);
  std::vector<Label> missing = masks.labels;
  std::vector<fs::path> used;
  std::vector<fs::path> unused;
  std::string frame;
  ImageLumen whole;
  for (const fs::path& path : masks.files) {
    const io::ImageFile file = read_in_unit(path, geometry.unit);
    const std::optional<surface::LumenRule> rule = blaming(path.string(), [&] {
      return rule_for(file, {geometry.lumen.level, geometry.lumen.is_below, masks.labels});
    });
    if (!rule && masks.are_named) {
      io::refuse_file(path, "the mask is empty. Leave it out of the labels.");
    }
    (rule ? used : unused).push_back(path);
    if (!rule) {
      continue;
    }
    std::erase_if(missing, [&](const Label& label) { return std::ranges::count(rule->labels, label) > 0; });
    ImageLumen part = lumen_in(path, file, *rule, geometry.unit);
    // Formats that name no frame come from ITK or VTK, as a rule in LPS.
    const std::string own_frame = file.frame.empty() ? "LPS" : file.frame;
    if (used.size() == 1) {
      whole = std::move(part);
      frame = own_frame;
      continue;
    }
    if (own_frame != frame) {
      io::refuse_file(
          path,
          fmt::format("its places are in {}, but those of {} are in {}. Save all the masks in one format.",
                      own_frame, used[0].filename().string(), frame));
    }
    blaming(path.string(), [&] { surface::join_mask(whole.field.image, part.field.image); });
    whole.field.is_mask = true;
    add_new(whole.field.warnings, part.field.warnings);
    add_new(whole.notes, part.notes);
  }
  if (used.empty() || !missing.empty()) {
    io::refuse_file(geometry.surface[0],
                    missing.empty()
                        ? "all the masks are empty, so they show no vessel. Check the segmentation."
                        : fmt::format("no voxel of {} has the label {}. Check the labels.",
                                      stems_text(masks.files), missing[0].text()));
  }
  if (!unused.empty()) {
    whole.notes.push_back(fmt::format("No part of the lumen is in {}.", stems_text(unused)));
  }
  whole.grid.insert(0, used.size() > 1 ? fmt::format("{} masks, the first with ", used.size()) : "");
  whole.field.description =
      (masks.labels.empty() ? "" : labels_text(masks.labels) + " of ") + stems_text(used);
  return whole;
}

}  // namespace

bool is_from_image(const Case::Geometry& geometry) {
  return std::ranges::any_of(geometry.surface, names_images);
}

geometry::VesselSurface vessel_from_image(const Case::Geometry& geometry, const surface::Reading& reading,
                                          std::string& description) {
  const fs::path& first = geometry.surface[0];
  ImageLumen lumen = geometry.surface.size() == 1 && io::is_image(first)
                         ? lumen_in(first, read_in_unit(first, geometry.unit), geometry.lumen, geometry.unit)
                         : joined_lumen(geometry);
  description = fmt::format("{}; the lumen is {}, as a {}", lumen.grid, lumen.field.description,
                            lumen.field.is_mask ? "mask" : "level set");
  std::vector<Vec3> wanted;
  wanted.reserve(geometry.cuts.size());
  for (const Case::Geometry::Cut& cut : geometry.cuts) {
    wanted.push_back(cut.at / geometry.unit.metres);
  }
  geometry::VesselSurface vessel =
      blaming(first.string(), [&] { return surface::image_vessel(std::move(lumen.field), wanted, reading); });
  vessel.notes.insert(vessel.notes.begin(), lumen.notes.begin(), lumen.notes.end());
  return vessel;
}

bool is_given(const Case::Geometry::Lumen& lumen) {
  return lumen.level || lumen.is_below || !lumen.labels.empty();
}

std::vector<Label> parse_label_flags(const std::vector<std::string>& texts) {
  std::vector<Label> labels(texts.size());
  blaming("--label", [&] { std::ranges::transform(texts, labels.begin(), Label::parse); });
  return labels;
}

void check_lumen_flags(const std::vector<fs::path>& files, const Case::Geometry::Lumen& lumen) {
  if (is_given(lumen) && !std::ranges::any_of(files, names_images)) {
    throw InputError("--level, --inside and --label are only for an image, such as a .nii.gz file");
  }
  if (!lumen.labels.empty() && (lumen.level || lumen.is_below)) {
    throw InputError("--label goes with neither --level nor --inside; give the labels or the level");
  }
  if (!std::isfinite(lumen.level.value_or(0))) {
    throw InputError("--level: give a finite number");
  }
}

}  // namespace bruit::lattice
