// Where a vessel's grid gets finer levels. docs/levels.md gives the rules.
#pragma once

#include "geometry/nest.hpp"
#include "models/vessel/circulation/forecast.hpp"

namespace bruit::vessel {

struct Placement {
  double spacing = 0;                      // of level 0, on the ladder's first grid
  std::vector<geometry::Zone> zones = {};  // none if one level is about as cheap
};

// `found_speeds` are the peaks at the stations on a coarser grid, if there was one. They may make more of the
// vessel fine, but change no level's spacing. The zones' levels count from the coarsest that is not dropped.
Placement place_levels(const Vessel& vessel, const Forecast& forecast, double tolerance,
                       std::span<const double> found_speeds = {}, int dropped_levels = 0);

}  // namespace bruit::vessel
