// A uniform grid of nodes, placed in space.
#pragma once

#include <array>

#include "core/vec.hpp"

namespace bruit::geometry {

struct Grid {
  Vec3 origin;  // where node (0, 0, 0) is
  double spacing = 1;
  Int3 size;
  // Grid axis a lies along space axis axes[a]. Nodes are listed, swept and split along layer_axis(), so that
  // should be the one with the smallest sections.
  Int3 axes = {0, 1, 2};
  std::array<bool, 3> periodic{};
  // Where fluid reaches a side that is not periodic, it meets a boundary this far beyond the last nodes.
  // Sides are in the order x-, x+, y-, y+, z-, z+.
  std::array<float, 6> border_fractions = {0.5, 0.5, 0.5, 0.5, 0.5, 0.5};

  int layer_axis() const { return size.z == 1 ? 1 : 2; }
  int layers() const { return size[layer_axis()]; }
  bool is_mirrored() const { return axes.y != (axes.x + 1) % 3; }

  Int3 wrapped(Int3 place) const {
    const auto along = [](int at, int length, bool is_periodic) {
      return is_periodic && at >= -length ? (at + length) % length : at;
    };
    return {along(place.x, size.x, periodic[0]), along(place.y, size.y, periodic[1]),
            along(place.z, size.z, periodic[2])};
  }
  // Bit s is set if the place is beyond side s.
  unsigned sides_passed(const Int3& place) const {
    unsigned sides = 0;
    for (int axis = 0; axis < 3; ++axis) {
      sides |= periodic[axis] ? 0 : (place[axis] < 0 ? 1U : place[axis] >= size[axis] ? 2U : 0U) << 2 * axis;
    }
    return sides;
  }

  template <class T>
  Vec<T> along_grid(const Vec<T>& vector) const {
    return {vector[axes.x], vector[axes.y], vector[axes.z]};
  }
  template <class T>
  Vec<T> along_space(const Vec<T>& vector) const {
    Vec<T> result;
    for (int axis = 0; axis < 3; ++axis) {
      result[axes[axis]] = vector[axis];
    }
    return result;
  }

  Vec3 to_grid(const Vec3& point) const { return along_grid(point - origin) / spacing; }
  Vec3 to_space(const Vec3& cells) const { return origin + along_space(cells) * spacing; }
  Vec3 position(const Int3& node) const { return to_space(node.as<double>()); }
};

// No side of a grid has more nodes than this.
inline constexpr int largest_grid_side = 1 << 20;

// The same nodes, with the longest side as the layer axis. The grid's axes are those of space.
Grid turned_lengthwise(const Grid& grid);

// A grid that reaches past `bounds` on every side, with z along their longest. Its nodes lie
// symmetrically in `centred`, so a shape that is then extended keeps the nodes it had.
Grid grid_around(const Bounds& bounds, const Bounds& centred, double spacing);

}  // namespace bruit::geometry
