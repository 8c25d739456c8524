// The voxels that follow a header of NIfTI, NRRD or MetaImage. The formats' libraries read only the headers,
// since they take all the memory that one announces, and pass a cut file or turn a NaN into zero.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bruit::io {

inline constexpr std::size_t most_header_bytes = 1 << 20;

struct StoredVoxels {
  std::filesystem::path file;
  std::uint64_t start = 0;  // in the file
  bool is_compressed = false;
  double skip = 0;  // further bytes, after any inflation; -1 for all that are to spare
  int type = 0;     // Teem's number for it, such as nrrdTypeFloat
  bool is_text = false;
  bool is_big_endian = false;
};

// The bytes from `start` on, inflated if need be. They are fewer than `most` only if that is all of them.
std::string leading_bytes(const StoredVoxels& stored, std::size_t most);

// The file must hold neither more nor fewer.
std::vector<float> voxel_values(const StoredVoxels& stored, std::size_t count);

// The file that a header names for its voxels, which must exist.
std::filesystem::path voxel_file_named(const std::filesystem::path& header, std::string_view name);

// In metres.
std::optional<double> unit_named(std::string_view name);

}  // namespace bruit::io
