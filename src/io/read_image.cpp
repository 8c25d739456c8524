#include "io/read_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "io/image_file.hpp"
#include "io/read_vtk_image.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

struct ImageFormat {
  std::string_view ending;
  ImageFile (*read)(const fs::path&);
};

constexpr std::array image_formats{ImageFormat{".nii", read_nifti},      ImageFormat{".nii.gz", read_nifti},
                                   ImageFormat{".nrrd", read_nrrd},      ImageFormat{".nhdr", read_nrrd},
                                   ImageFormat{".mha", read_meta_image}, ImageFormat{".mhd", read_meta_image},
                                   ImageFormat{".vti", read_vti},        ImageFormat{".vtk", read_vtk_image}};

bool has_structured_points(const fs::path& file) {
  std::string start(1024, ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return bare_name(start).find("datasetstructuredpoints") != std::string::npos;
}

const ImageFormat* image_format_of(const fs::path& file) {
  const std::string name = file.filename().string();
  for (const ImageFormat& format : image_formats) {
    if (name.size() > format.ending.size() &&
        is_keyword(name.substr(name.size() - format.ending.size()), format.ending)) {
      return format.read != read_vtk_image || has_structured_points(file) ? &format : nullptr;
    }
  }
  return nullptr;
}

void check_frame(const fs::path& file, const geometry::Image& image) {
  const Vec3 edges{norm(image.steps[0]), norm(image.steps[1]), norm(image.steps[2])};
  const auto [shortest, longest] = std::minmax({edges.x, edges.y, edges.z});
  const bool solid = std::abs(image.voxel_volume()) > 0.1 * edges.x * edges.y * edges.z;
  if (!solid || !(shortest > 1e-12 && longest < 1e12 && longest < 1e3 * shortest) ||
      !(norm(image.origin) < 1e8 * shortest)) {
    refuse_file(file,
                fmt::format("the voxels, {:.4g} x {:.4g} x {:.4g} from ({:.4g}, {:.4g}, {:.4g}), are flat, "
                            "not finite or absurd. Correct the image's spacing, origin and directions.",
                            edges.x, edges.y, edges.z, image.origin.x, image.origin.y, image.origin.z));
  }
}

void check_and_round(const fs::path& file, geometry::Image& image) {
  const auto odd = std::ranges::find_if(image.values, [](float value) { return !std::isfinite(value); });
  if (odd != image.values.end()) {
    const Int3 voxel = image.voxel(odd - image.values.begin());
    refuse_file(file,
                fmt::format("voxel ({}, {}, {}) is not finite. Give such voxels the background's value.",
                            voxel.x, voxel.y, voxel.z));
  }
  // Labels that were stored with a scale factor are out by up to half a step, which for bytes is 1/255 of
  // their range.
  const auto [low, high] = std::ranges::minmax(image.values);
  const float allowed = std::min(0.25F, (high - low) / 250);
  if (std::ranges::all_of(image.values, [&](float x) { return std::abs(x - std::rint(x)) <= allowed; })) {
    std::ranges::transform(image.values, image.values.begin(), [](float x) { return std::rint(x); });
  }
}

}  // namespace

bool is_image(const fs::path& file) {
  return image_format_of(file) != nullptr;
}

std::string image_stem(const fs::path& file) {
  const fs::path stem = file.stem();
  const std::string inner = stem.extension().string();
  return (is_keyword(inner, ".nii") || is_keyword(inner, ".seg") ? stem.stem() : stem).string();
}

fs::path detached_voxels(const fs::path& file) {
  const ImageFormat* format = fs::is_regular_file(file) ? image_format_of(file) : nullptr;
  if (format == nullptr || (format->read != read_nrrd && format->read != read_meta_image)) {
    return {};
  }
  const std::string name = format->read == read_nrrd ? nrrd_data_file(file) : meta_data_file(file);
  return name.empty() ? fs::path() : file.parent_path() / name;
}

ImageFile read_image(const fs::path& file) {
  const ImageFormat* format = image_format_of(file);
  if (format == nullptr) {
    refuse_file(file, fmt::format("this is not a known kind of image. Export it as {}.", image_extensions));
  }
  ImageFile result = format->read(file);
  check_frame(file, result.image);
  check_and_round(file, result.image);
  for (geometry::Image& layer : result.segments.upper_layers) {
    check_and_round(file, layer);
  }
  return result;
}

}  // namespace bruit::io
