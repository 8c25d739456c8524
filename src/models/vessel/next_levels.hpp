// The levels of a ladder's next grid, from what the present one has found. docs/levels.md gives the rules.
#pragma once

#include "lattice/flow/wall_reader.hpp"
#include "models/vessel/plan.hpp"

namespace bruit::vessel {

struct GridFindings {
  const lattice::WallValues& wall;
  std::vector<double> peak_speeds;  // at the stations; none on a uniform grid
  double room = 0;                  // the largest ratio of spacings at which this grid would still fit
};

// No place loses its level. `ratio` is that of the two grids' spacings.
void place_next_levels(lattice::Ladder& next, double ratio, const Plan& plan, const GridFindings& found);

}  // namespace bruit::vessel
