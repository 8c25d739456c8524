#include "study/studies/calibrate/aim.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bruit::study {
namespace {

using State = Calibration::State;

// From `from` to `to`, in tolerances: the two pressures, and then each share by its logarithm.
std::vector<double> gap(const State& from, const State& to, const Targets& targets) {
  std::vector<double> result = {(to.systolic - from.systolic) / targets.pressure_tolerance,
                                (to.diastolic - from.diastolic) / targets.pressure_tolerance};
  for (std::size_t k = 0; k < to.shares.size(); ++k) {
    result.push_back(std::log(std::max(to.shares[k], 1e-6) / std::max(from.shares[k], 1e-6)) *
                     targets.state.shares[k] / targets.tolerance_of_share(k));
  }
  return result;
}

State moved(State state, const std::vector<double>& gap, double factor, const Targets& targets) {
  state.systolic += factor * gap[0] * targets.pressure_tolerance;
  state.diastolic += factor * gap[1] * targets.pressure_tolerance;
  for (std::size_t k = 0; k < state.shares.size(); ++k) {
    state.shares[k] = std::max(state.shares[k], 1e-6) *
                      std::exp(factor * gap[k + 2] * targets.tolerance_of_share(k) / targets.state.shares[k]);
  }
  const double total = std::accumulate(state.shares.begin(), state.shares.end(), 0.0);
  for (double& share : state.shares) {
    share /= total;
  }
  return state;
}

}  // namespace

double distance(const State& a, const State& b, const Targets& targets) {
  double largest = std::max(std::abs(a.systolic - b.systolic), std::abs(a.diastolic - b.diastolic)) /
                   targets.pressure_tolerance;
  for (std::size_t k = 0; k < a.shares.size(); ++k) {
    largest = std::max(largest, std::abs(a.shares[k] - b.shares[k]) / targets.tolerance_of_share(k));
  }
  return largest;
}

// Two runs also show how much more or less than the model the vessel answered a step, which is Broyden's
// update; it is bounded, since a turbulent run is a little noisy.
State next_aim(const std::vector<State>& lumped, const std::vector<Calibration::Run>& runs,
               const Targets& targets) {
  const std::vector<double> missing = gap(runs.back().found, targets.state, targets);
  State aim = moved(lumped.back(), missing, 1, targets);
  if (runs.size() > 1) {
    const std::vector<double> asked = gap(lumped[runs.size() - 2], lumped.back(), targets);
    const std::vector<double> answered = gap(runs[runs.size() - 2].found, runs.back().found, targets);
    const double along = std::inner_product(answered.begin(), answered.end(), missing.begin(), 0.0) /
                         std::inner_product(answered.begin(), answered.end(), answered.begin(), 1.0);
    aim = moved(aim, asked, std::clamp(along, -1.0, 1.0), targets);
    aim = moved(aim, answered, -std::clamp(along, -1.0, 1.0), targets);
  }
  return aim;
}

}  // namespace bruit::study
