// The levels of a vessel's grid. Each opening lies on one of them, with its extension and its probes.
#pragma once

#include "geometry/nest.hpp"
#include "models/vessel/circulation/forecast.hpp"

namespace bruit::vessel {

struct Nesting {
  geometry::Nest nest;
  std::vector<int> opening_levels;
  int emptied_levels = 0;    // before level 0
  bool in_lockstep = false;  // as lbm::Solver has it

  double spacing_of(int opening) const { return nest.grid(opening_levels[opening]).spacing; }
  // A level's steps to one of level 0, and how many times slower its time passes.
  int steps_on(int level) const { return in_lockstep ? 1 : 1 << level; }
  int slowness_of(int level) const { return (1 << level) / steps_on(level); }
  // The station with the fewest cells across, between an opening and its root.
  const geometry::Station& tightest_before(const Vessel& vessel, int opening) const;
  // The opening with the tightest of those.
  int tightest_branch(const Vessel& vessel) const;
  double cells_across(const geometry::Station& station) const {
    return station.width / nest.spacing_at(station.position);
  }
};

// `spacing` is that of level 0, to which the zones count. If they leave that level no fluid, the next takes
// its place.
Nesting nest_vessel(const Vessel& vessel, const Forecast& forecast, double spacing,
                    std::vector<geometry::Zone> zones = {});

// On all levels, without the extensions.
std::int64_t count_nodes(const Vessel& vessel, const geometry::Nest& nest);

}  // namespace bruit::vessel
