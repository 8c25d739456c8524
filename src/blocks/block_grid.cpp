#include "blocks/block_grid.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace bruit::blocks {
namespace {

// By a count of cells, since one wild node can outweigh the area of all the rest.
double usual_hand(const Block& block) {
  double votes = 0;
  for (int j = 0; j + 1 < block.nj; ++j) {
    for (int i = 0; i + 1 < block.ni; ++i) {
      const Vec3 rising = block.at(i + 1, j + 1) - block.at(i, j);
      const double area = cross(rising, block.at(i, j + 1) - block.at(i + 1, j)).z;
      votes += area > 0 ? 1 : area < 0 ? -1 : 0;
    }
  }
  return votes < 0 ? -1 : 1;
}

const char* fault_of(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d, double hand) {
  const double size = dot(c - a, c - a) + dot(d - b, d - b);
  if (!std::isfinite(size)) {
    return "has a corner that is not finite";
  }
  const auto turns_in = [&](const Vec3& before, const Vec3& corner, const Vec3& after) {
    return hand * cross(corner - before, after - corner).z >= -1e-15 * size;
  };
  // Unless its edges cross, one diagonal or the other cuts a cell into two triangles of its own hand.
  if (!(turns_in(a, b, c) && turns_in(c, d, a)) && !(turns_in(d, a, b) && turns_in(b, c, d))) {
    return "is folded";
  }
  if (hand * cross(c - a, d - b).z <= 1e-14 * size) {
    return "has no area";
  }
  return a == b || b == c || c == d || d == a ? "has two corners in one place" : nullptr;
}

}  // namespace

void check_cells(const std::vector<Block>& blocks) {
  if (blocks.empty()) {
    throw InputError("the grid has no blocks. Export it again.");
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const Block& block = blocks[b];
    if (block.ni < 2 || block.nj < 2) {
      throw InputError(fmt::format("block {} has {} x {} nodes, and so no cells. Remove it from the grid.",
                                   b + 1, block.ni, block.nj));
    }
    const double hand = usual_hand(block);
    for (int j = 0; j + 1 < block.nj; ++j) {
      for (int i = 0; i + 1 < block.ni; ++i) {
        const Vec3 corner = block.at(i, j);
        if (const char* fault =
                fault_of(corner, block.at(i + 1, j), block.at(i + 1, j + 1), block.at(i, j + 1), hand)) {
          throw InputError(
              fmt::format("block {}, cell ({}, {}), at ({:.6g}, {:.6g}), {}. Repair the grid there.", b + 1,
                          i + 1, j + 1, corner.x, corner.y, fault));
        }
      }
    }
  }
}

}  // namespace bruit::blocks
