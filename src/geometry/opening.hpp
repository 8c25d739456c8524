// A place where a vessel was cut, through which fluid enters or leaves.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bruit::geometry {

struct Opening {
  std::string name;
  Vec3 centre;                                // of the cap's area
  Vec3 normal;                                // unit, out of the vessel
  double area = 0;                            // seen along the normal, without the holes
  std::vector<Vec3> rim;                      // one closed loop, anticlockwise about the normal
  std::vector<std::vector<Vec3>> holes = {};  // clockwise, as round a catheter
  double hole_area = 0;

  // Of the circle with the same area.
  double radius() const { return std::sqrt(area / std::numbers::pi); }
  // The same with the holes filled.
  double outer_radius() const { return std::sqrt((area + hole_area) / std::numbers::pi); }
  // The width of a round ring with these areas. Without holes, it is the radius.
  double free_radius() const { return outer_radius() - std::sqrt(hole_area / std::numbers::pi); }

  // The hole is a figure of negative area.
  void add_hole(const Opening& hole) {
    area += hole.area;
    hole_area -= hole.area;
    centre += (hole.centre - centre) * (hole.area / area);
    holes.push_back(hole.rim);
  }

  // Calls `change` on its centre and on each corner of its rim and holes.
  template <class Change>
  void for_each_point(const Change& change) {
    change(centre);
    std::ranges::for_each(rim, change);
    for (std::vector<Vec3>& hole : holes) {
      std::ranges::for_each(hole, change);
    }
  }

  // The same figure, facing the other way.
  Opening reversed() const {
    Opening other = *this;
    other.normal = -normal;
    std::ranges::reverse(other.rim);
    std::ranges::for_each(other.holes, std::ranges::reverse);
    return other;
  }
};

// A vessel's boundary is made of patches: the wall, then one cap for each opening.
inline constexpr int wall_patch = 0;

constexpr int patch_of_opening(int opening) {
  return opening + 1;
}

}  // namespace bruit::geometry
