// A vessel described by numbers: a circle of varying radius swept along a curve.
#pragma once

#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bruit::geometry {

struct Tube {
  std::string name;
  std::vector<Vec3> points;   // two or more, and no two in a row the same
  std::vector<double> radii;  // one for each point
  bool smooth = true;         // a spline through the points, or else straight pieces
};

}  // namespace bruit::geometry
