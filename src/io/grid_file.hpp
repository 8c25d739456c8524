// What the readers of grid formats share. All throw InputError, to which read_blocks adds the file's name.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "io/read_blocks.hpp"

namespace bruit::io {

inline constexpr std::uint64_t most_grid_bytes = std::uint64_t{32} << 30;

std::vector<blocks::Block> read_plot3d(std::string_view bytes);
StoredGrid read_cgns(const std::filesystem::path& file, std::uint64_t bytes);

// A block as a file has it, with the first index fastest.
struct StoredBlock {
  std::array<int, 3> size{1, 1, 1};
  std::array<std::vector<double>, 3> coordinates;  // without z if the file has none

  double nodes() const { return 1.0 * size[0] * size[1] * size[2]; }
};

struct FlatBlocks {
  std::vector<blocks::Block> blocks;
  std::vector<std::array<int, 2>> directions;  // the stored indices that became each block's i and j
};

void check_node_count(double nodes);

// Keeps one plane of each block, and checks its cells.
FlatBlocks flatten(std::vector<StoredBlock> stored);

}  // namespace bruit::io
