// Segmentations and level sets from users' files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/image.hpp"

namespace bruit::io {

inline constexpr std::string_view image_extensions = ".nii, .nii.gz, .nrrd, .nhdr, .mha, .mhd or .vti";

struct ImageFile {
  geometry::Image image;            // in the file's own frame and unit
  std::optional<double> unit = {};  // in metres, if the file states it
  std::string frame = {};           // such as "RAS", if the file or its format states it
  std::vector<std::string> warnings = {};
  std::vector<std::string> notes = {};
  geometry::Segments segments = {};
};

// By its name or, for legacy VTK, its first lines.
bool is_image(const std::filesystem::path& file);

// An image's name without its folder and its ending, such as "aorta" for masks/aorta.nii.gz.
std::string image_stem(const std::filesystem::path& file);

// The file in which an image's header says that its voxels are. Empty for any other file.
std::filesystem::path detached_voxels(const std::filesystem::path& file);

// Throws InputError for anything but a whole, finite image of three dimensions with one value in each voxel.
// Values that are all nearly whole are rounded.
ImageFile read_image(const std::filesystem::path& file);

}  // namespace bruit::io
