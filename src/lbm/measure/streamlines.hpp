// Lines along the present velocity, through all parts.
#pragma once

#include <vector>

#include "geometry/nest.hpp"
#include "lbm/solver.hpp"

namespace bruit::lbm {

struct StreamPoint {
  int line = 0;
  int step = 0;
  Vec3 position;  // in space
  double speed = 0;
};

// In order of line and step, about two cells apart. A line ends at a wall, a cap or a node that is `hidden`
// on its level, where the fluid rests, or after a length of `longest`. Every part calls it and gets all
// lines.
std::vector<StreamPoint> trace_streamlines(const Solver& solver, const geometry::Nest& nest,
                                           const std::vector<std::vector<bool>>& hidden,
                                           const std::vector<Vec3>& seeds, double longest);

}  // namespace bruit::lbm
