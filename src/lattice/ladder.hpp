// A run without a spacing climbs a ladder of ever finer grids, until its figures are within the tolerance.
#pragma once

#include <cmath>

#include "geometry/nest.hpp"
#include "lattice/convergence.hpp"
#include "lattice/error_bars.hpp"
#include "parallel/archive.hpp"

namespace bruit::lattice {

inline constexpr double default_tolerance = 0.05;

// How far a run has come.
struct Ladder {
  // Of two spacings in a row. Grids that are closer differ by little more than their noise.
  static constexpr double least_ratio = 1.3;
  static constexpr double usual_ratio = 1.5;
  static constexpr int most_grids = 10;
  // A coarse grid may fail where a finer one does not.
  static constexpr int most_failures = 2;

  std::vector<Rung> finished = {};
  std::string answer = {};  // of the last of those, for the terminal
  int failures = 0;
  std::optional<FirstCycle> first_cycle = std::nullopt;  // on the last of those
  // The rest is of the present grid. The first grid chooses its own spacing.
  std::optional<double> wanted_spacing = std::nullopt;
  std::vector<geometry::Zone> zones = {};  // that the run has placed itself
  // So many of the first grid's coarsest levels have given way to the next finer one.
  int dropped_levels = 0;
  bool starts_from_rest = true;
  bool in_lockstep = false;  // its levels are, which suits only a flow that ends up steady
  // That by which it settles. A resumed run may ask for another, which holds from the next grid on.
  double settling_tolerance = default_tolerance;

  // What `wanted_spacing` and the rungs hold: that of the first grid's coarsest level, were it still there.
  double series_spacing(double coarsest) const { return std::ldexp(coarsest, dropped_levels); }
  bool follows_coarser_flow() const { return !starts_from_rest && !finished.empty(); }

  void keep(parallel::Archive& archive);
};

// The ratio that should bring the grid's error, which is relative, well within the tolerance.
double next_ratio(std::optional<double> grid_error, double tolerance, bool is_steady);

}  // namespace bruit::lattice
