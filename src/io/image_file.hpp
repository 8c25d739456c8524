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

inline constexpr double most_voxels = 1 << 30;
inline constexpr std::uint64_t most_image_bytes = std::uint64_t{8} << 30;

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

// The whole file, which must be neither empty nor over the limit.
std::string image_bytes(const std::filesystem::path& file);

// Of the file that a header names for its voxels.
std::string detached_bytes(const std::filesystem::path& header, std::string_view name);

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

// In metres.
std::optional<double> unit_named(std::string_view name);

// The fields of a text header, by their bare names.
class Header {
 public:
  explicit Header(const std::filesystem::path& file) : file_(file) {}

  void add(std::string_view name, std::string_view value);
  // The first of these that is there, or nothing.
  std::string_view text(std::initializer_list<std::string_view> names) const;
  // Likewise, or else `usual`, and as many as it has. With no `usual`, the field must be there.
  std::vector<double> numbers(std::initializer_list<std::string_view> names,
                              const std::vector<double>& usual = {}) const;
  [[noreturn]] void refuse(std::string_view name) const;

 private:
  const std::filesystem::path& file_;
  std::map<std::string, std::string_view> fields_;
};

}  // namespace bruit::io
