// How far a vessel's run is from steady or periodic, judged from its history.
#pragma once

#include <optional>

#include "blood/history.hpp"
#include "blood/vessel.hpp"

namespace bruit::blood {

struct Convergence {
  Window window;  // the stretch that results describe: the last period, or the end of a steady run
  // The largest relative change in a mean drop, pressure or flow from the stretch before.
  std::optional<double> change;
  bool converged = false;
  bool fluctuates = false;  // under steady inflow, so results are means over time
};

// `developed` is the earliest time at which a steady flow can have forgotten its start.
Convergence judge_convergence(const Vessel& vessel, const History& history, double developed);

}  // namespace bruit::blood
