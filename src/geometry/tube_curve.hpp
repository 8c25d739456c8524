// A tube's centre line and radius as short straight pieces.
#pragma once

#include <vector>

#include "geometry/tube.hpp"

namespace bruit::geometry {

struct Ring {
  Vec3 centre;
  double radius = 0;
};

// A smooth tube follows a cubic through its points. Its radius never overshoots the given ones.
std::vector<Ring> rings_along(const Tube& tube);

}  // namespace bruit::geometry
