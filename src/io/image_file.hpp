// What the readers of image formats share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"
#include "io/numbers.hpp"
#include "io/read_image.hpp"

namespace bruit::io {

inline constexpr std::string_view no_spacing_warning =
    "The image gives no spacing, so a voxel is taken to be one unit wide.";

// One for each format. read_image checks the frame and the values.
ImageFile read_nifti(const std::filesystem::path& file);
ImageFile read_nrrd(const std::filesystem::path& file);
ImageFile read_meta_image(const std::filesystem::path& file);
ImageFile read_vti(const std::filesystem::path& file);
ImageFile read_vtk_image(const std::filesystem::path& file);

// The names that their headers give to the file of the voxels, if that is another.
std::string nrrd_data_file(const std::filesystem::path& file);
std::string meta_data_file(const std::filesystem::path& file);

// From the length of each dimension. Any after the third must be 1.
Int3 checked_size(const std::filesystem::path& file, const std::vector<double>& lengths);

// The start of a gzip or zlib stream. It is shorter than `most` only if that is all of it.
std::string inflated(const std::filesystem::path& file, std::string_view packed, std::size_t most);

struct Storage {
  NumberType type;
  Encoding encoding = Encoding::little_endian;
  bool compressed = false;
  double skip = 0;  // bytes before the voxels, after any inflation; -1 for all that are to spare
};

// Fills an image whose size is set. The bytes must hold neither more nor less.
void read_voxels(const std::filesystem::path& file, std::string_view bytes, const Storage& storage,
                 geometry::Image& image);

// For values that a file gives between its grid's points.
void centre_on_cells(const std::filesystem::path& file, geometry::Image& image);

[[noreturn]] void refuse_arrays(const std::filesystem::path& file, int count);

}  // namespace bruit::io
