// Where a vessel's grid gets finer levels. docs/levels.md gives the rules.
#pragma once

#include "lattice/ladder.hpp"
#include "models/vessel/circulation/forecast.hpp"

namespace bruit::vessel {

struct Placement {
  double spacing = 0;       // of level 0, on the ladder's first grid
  std::vector<int> levels;  // of the stations; all 0 if one level is about as cheap
};

// `found_speeds` are the peaks at the stations on a coarser grid, if there was one. They may make more of the
// vessel fine, but change no level's spacing.
Placement place_levels(const Vessel& vessel, const Forecast& forecast, double tolerance,
                       std::span<const double> found_speeds = {});

// Gives the ladder the zones for these levels of the stations.
void set_levels(lattice::Ladder& ladder, const Vessel& vessel, std::span<const int> levels);
std::vector<int> levels_of(const lattice::Ladder& ladder, const Vessel& vessel);

}  // namespace bruit::vessel
