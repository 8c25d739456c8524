// What the readers of image formats share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"
#include "io/read_image.hpp"

namespace bruit::io {

inline constexpr std::uint64_t most_image_bytes = std::uint64_t{8} << 30;

inline constexpr std::string_view no_spacing_warning =
    "The image gives no spacing, so a voxel is taken to be one unit wide.";

// One for each format. read_image checks the frame and the values.
ImageFile read_nifti(const std::filesystem::path& file);
ImageFile read_nrrd(const std::filesystem::path& file);
ImageFile read_meta_image(const std::filesystem::path& file);

// The names that their headers give to the file of the voxels, if that is another.
std::string nrrd_data_file(const std::filesystem::path& file);
std::string meta_data_file(const std::filesystem::path& file);

// From the length of each dimension. Any after the third must be 1.
Int3 checked_size(const std::filesystem::path& file, const std::vector<double>& lengths);

}  // namespace bruit::io
