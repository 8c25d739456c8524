// A uniform grid of nodes, placed in space.
#pragma once

#include <array>

#include "core/vec.hpp"

namespace bruit::geometry {

struct Grid {
  Vec3 origin;  // where node (0, 0, 0) is
  double spacing = 1;
  Int3 size;
  // Grid axis a lies along space axis (a + turn) % 3. Nodes are listed, swept and split along the
  // grid's z, so that axis should be the one with the smallest sections.
  int turn = 0;
  std::array<bool, 3> periodic{};

  template <class T>
  Vec<T> along_grid(const Vec<T>& vector) const {
    return {vector[turn], vector[(turn + 1) % 3], vector[(turn + 2) % 3]};
  }
  template <class T>
  Vec<T> along_space(const Vec<T>& vector) const {
    return {vector[(3 - turn) % 3], vector[(4 - turn) % 3], vector[(5 - turn) % 3]};
  }

  Vec3 to_grid(const Vec3& point) const { return along_grid(point - origin) / spacing; }
  Vec3 to_space(const Vec3& cells) const { return origin + along_space(cells) * spacing; }
  Vec3 position(const Int3& node) const { return to_space(node.as<double>()); }
};

// No side of a grid has more nodes than this.
inline constexpr int largest_grid_side = 1 << 20;

// A grid that reaches past `bounds` on every side, with z along their longest. Its nodes lie
// symmetrically in `centred`, so a shape that is then extended keeps the nodes it had.
Grid grid_around(const Bounds& bounds, const Bounds& centred, double spacing);

}  // namespace bruit::geometry
