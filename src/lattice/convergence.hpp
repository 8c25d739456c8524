// How far a run is from steady or periodic, judged from its histories.
#pragma once

#include <algorithm>
#include <optional>

#include "core/series.hpp"

namespace bruit::lattice {

// How far the first cycle after a start from a coarser grid's flow is from the last. Both are relative.
struct FirstCycle {
  double means = 0;
  double extremes = 0;
};

struct Convergence {
  Window window;  // the stretch that results describe: the last period, or the end of a steady run
  // The largest relative change in a mean from the stretch before.
  std::optional<double> change;
  bool converged = false;
  bool fluctuates = false;  // under steady driving, so results are means over time
  // The two stretches whose figures were compared, if there were two, and how many times their difference is
  // still to come.
  std::optional<std::pair<Window, Window>> compared = std::nullopt;
  double to_come = 1;
  // As this run has found it, or else a coarser grid.
  std::optional<FirstCycle> first_cycle = std::nullopt;

  // How far one part of a series' statistics over the window may be from where it would settle.
  std::optional<double> unsettled(const Series& series, double Statistics::*part) const;
};

// Once its sound has died away, a steady flow only drifts towards its limit.
struct Drift {
  double from = 0;
  double slowest = 0;                              // of its time constants
  std::optional<double> usual_end = std::nullopt;  // if it is not reached by marching
};

struct Settling {
  double period = 0;     // 0 when steady
  double developed = 0;  // the earliest time at which the flow can have forgotten its start
  // Of the change in a steady flow, and in one that varies.
  double steady_limit = 1e-3;
  double unsteady_limit = 1e-2;
  bool starts_from_rest = true;  // or else close to its limit
  int developments = 3;          // how many times `developed` a flow that fluctuates must run
  std::optional<Drift> drift = std::nullopt;
  std::optional<FirstCycle> first_cycle = std::nullopt;  // on a coarser grid

  bool needs_one_cycle() const {
    return first_cycle && std::max(first_cycle->means, first_cycle->extremes / 2) < unsteady_limit;
  }
};

// Quantities that must settle and that share a scale, such as all the pressure drops.
struct Quantities {
  std::vector<Series> series;
  double least_scale = 0;  // keeps round-off in quantities that should be zero from counting as change
};

Convergence judge_convergence(const std::vector<Quantities>& groups, double end, const Settling& settling);

}  // namespace bruit::lattice
