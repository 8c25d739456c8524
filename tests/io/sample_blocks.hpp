// Blocks for the tests of grid files.
#pragma once

#include <vector>

#include "blocks/spacing.hpp"

namespace bruit::io {

// Skewed, and exact in single precision.
inline std::vector<blocks::Block> samples(int count) {
  std::vector<blocks::Block> blocks(count);
  for (int b = 0; b < count; ++b) {
    blocks[b] = blocks::block_of({4 + b, 3}, [&](int i, int j) {
      return Vec3{8 * b + i + j / 4.0, j + i * i / 32.0 - 1, 0};
    });
  }
  return blocks;
}

}  // namespace bruit::io
