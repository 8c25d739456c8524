// What the readers of image formats share. The voxels are read here, since the formats' libraries take all
// the memory that a header announces, and pass a cut file or turn a NaN into zero.
#pragma once

#include <cstdint>

#include "io/input_file.hpp"
#include "io/numbers.hpp"
#include "io/read_image.hpp"

namespace bruit::io {

inline constexpr std::uint64_t most_image_bytes = std::uint64_t{8} << 30;
inline constexpr std::size_t most_header_bytes = 1 << 20;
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
Int3 checked_size(const std::filesystem::path& file, const std::vector<double>& lengths, double layers = 1);

struct StoredVoxels {
  std::filesystem::path file;
  std::uint64_t start = 0;  // in the file
  bool is_compressed = false;
  double skip = 0;  // further bytes, after any inflation; -1 for all that are to spare
  NumberType type = {};
  bool is_text = false;
  bool is_big_endian = false;
};

// The bytes from `start` on, inflated if need be. They are fewer than `most` only if that is all of them.
std::string leading_bytes(const StoredVoxels& stored, std::size_t most);

// The file must hold neither more nor fewer.
std::vector<float> voxel_values(const StoredVoxels& stored, std::size_t count);

// In the file of that name, which must exist, or with no name at the header's end.
StoredVoxels voxels_of(const std::filesystem::path& header, std::uint64_t end, std::string_view name);

// In metres.
std::optional<double> unit_named(std::string_view name);

}  // namespace bruit::io
