// How far a run is from steady or periodic, judged from its histories.
#pragma once

#include <optional>

#include "core/series.hpp"

namespace bruit::lattice {

struct Convergence {
  Window window;  // the stretch that results describe: the last period, or the end of a steady run
  // The largest relative change in a mean from the stretch before.
  std::optional<double> change;
  bool converged = false;
  bool fluctuates = false;  // under steady driving, so results are means over time
};

// Quantities that must settle and that share a scale, such as all the pressure drops.
struct Quantities {
  std::vector<Series> series;
  double least_scale = 0;  // keeps round-off in quantities that should be zero from counting as change
};

// `developed` is the earliest time at which the flow can have forgotten its start. `period` is 0 when steady.
Convergence judge_convergence(const std::vector<Quantities>& groups, double end, double period,
                              double developed);

}  // namespace bruit::lattice
