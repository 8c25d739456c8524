// A place where a vessel was cut, through which fluid enters or leaves.
#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bruit::geometry {

struct Opening {
  std::string name;
  Vec3 centre;            // of the cap's area
  Vec3 normal;            // unit, out of the vessel
  double area = 0;        // seen along the normal
  std::vector<Vec3> rim;  // one closed loop, anticlockwise about the normal

  // Of the circle with the same area.
  double radius() const { return std::sqrt(area / std::numbers::pi); }

  // The same figure, facing the other way.
  Opening reversed() const { return {name, centre, -normal, area, {rim.rbegin(), rim.rend()}}; }
};

// A vessel's boundary is made of patches: the wall, then one cap for each opening.
inline constexpr int wall_patch = 0;

constexpr int patch_of_opening(int opening) {
  return opening + 1;
}

}  // namespace bruit::geometry
