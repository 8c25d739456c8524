#include "models/vessel/circulation/periodic.hpp"

#include <cmath>

namespace bruit::vessel {
namespace {

// Solves (identity + fraction * z) y = x, or z y = x with `identity` zero.
std::vector<double> solve_star(const Vessel& vessel, const std::vector<double>& x, double identity,
                               double fraction) {
  // Each capacitor is at own[k] + follows[k] * (the pressure in the vessel).
  std::vector<double> own(x.size());
  std::vector<double> follows(x.size());
  double current = 0;
  double conductance = 0;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const Windkessel* outlet = vessel.windkessel(k);
    if (outlet == nullptr) {
      continue;
    }
    // Leaving out most of the vessel's resistance can only make the jump too small, which is safe.
    const double joining =
        1 / (outlet->proximal + 50 * vessel.fluid().viscosity / std::pow(vessel.opening(k).area, 1.5));
    if (outlet->distal * outlet->compliance > 0) {
      const double storing = outlet->compliance / (fraction * vessel.period());
      const double total = identity * storing + 1 / outlet->distal + joining;
      own[k] = storing * x[k] / total;
      follows[k] = joining / total;
    }
    current += joining * own[k];
    conductance += joining * (1 - follows[k]);
  }
  for (std::size_t k = 0; k < own.size(); ++k) {
    own[k] += follows[k] * current / conductance;
  }
  return own;
}

}  // namespace

std::vector<double> jump_to_periodic(const Vessel& vessel, const std::vector<double>& drift) {
  return solve_star(vessel, solve_star(vessel, solve_star(vessel, drift, 0, 1), 1, 0.25), 1, 0.25);
}

}  // namespace bruit::vessel
