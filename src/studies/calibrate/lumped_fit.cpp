#include "studies/calibrate/lumped_fit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "models/vessel/circulation/periodic.hpp"

namespace bruit::studies {
namespace {

using State = Calibration::State;

constexpr int steps_per_period = 400;
constexpr double precision = 2e-4;
constexpr double usual_proximal = 0.09;
// Time constants, in periods.
constexpr double shortest = 1.0 / 32;
constexpr double longest_usual = 3;
constexpr double longest = 32;
// The least part of the pressure that is left for a Windkessel to take.
constexpr double least_load = 0.02;

double level_of(const State& state) {
  return (state.systolic + state.diastolic) / 2;
}

double pulse_of(const State& state) {
  return state.systolic - state.diastolic;
}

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

LumpedFit::LumpedFit(vessel::Vessel& vessel, const Targets& targets)
    : vessel_(vessel), targets_(targets), model_(vessel), time_constant_(2 * vessel.period()) {
  for (int k = 0; k < vessel.opening_count(); ++k) {
    inflow_ += vessel.inflow(k) == nullptr ? 0 : vessel.inflow(k)->flow.mean();
  }
  const double head = level_of(targets.state) - targets.distal_pressure;
  for (std::size_t k = 0; k < targets.outlets.size(); ++k) {
    resistances_.push_back(head / (inflow_ * targets.state.shares[k]));
    model_.capacitor_pressures()[targets.outlets[k]] = (1 - usual_proximal) * head;
  }
}

void LumpedFit::set_outlets(double time_constant) {
  const double proximal = targets_.proximal.value_or(
      usual_proximal * std::min(1.0, longest_usual * vessel_.period() / time_constant));
  for (std::size_t k = 0; k < resistances_.size(); ++k) {
    const double distal = (1 - proximal) * resistances_[k];
    vessel_.set_windkessel(targets_.outlets[k], {proximal * resistances_[k], time_constant / distal, distal,
                                                 targets_.distal_pressure});
  }
}

LumpedFit::Cycle LumpedFit::run_to_periodic() {
  const std::vector<int>& outlets = targets_.outlets;
  const double step = vessel_.period() / steps_per_period;
  const double small = precision / 4 * (level_of(targets_.state) - targets_.distal_pressure);
  std::vector<double>& capacitors = model_.capacitor_pressures();
  Cycle cycle;
  for (int period = 0; period < 40; ++period) {
    std::vector<double> drift = capacitors;
    cycle = {{-HUGE_VAL, HUGE_VAL, std::vector<double>(outlets.size())}, std::vector<double>(outlets.size())};
    for (int n = 1; n <= steps_per_period; ++n) {
      model_.advance(n * step, step);
      cycle.state.systolic = std::max(cycle.state.systolic, model_.pressure_at(targets_.cuff));
      cycle.state.diastolic = std::min(cycle.state.diastolic, model_.pressure_at(targets_.cuff));
      for (std::size_t k = 0; k < outlets.size(); ++k) {
        cycle.state.shares[k] += model_.flow(vessel_.lines().ends[outlets[k]]);
        cycle.pressures[k] += model_.pressure_at(outlets[k]) / steps_per_period;
      }
    }
    std::ranges::transform(capacitors, drift, drift.begin(), std::minus());
    const std::vector<double> jump = vessel::jump_to_periodic(vessel_, drift);
    std::ranges::transform(capacitors, jump, capacitors.begin(), std::plus());
    const auto is_small = [&](double change) { return std::abs(change) < small; };
    if (period > 0 && std::ranges::all_of(jump, is_small) && std::ranges::all_of(drift, is_small)) {
      break;
    }
  }
  const double total = std::accumulate(cycle.state.shares.begin(), cycle.state.shares.end(), 0.0);
  for (double& share : cycle.state.shares) {
    share /= total;
  }
  return cycle;
}

// Each resistance becomes the one that would pass its wanted flow at its present pressure, moved to the
// wanted level. That leaves of an error the part that the vessel has in the resistance, and so always
// converges.
LumpedFit::Result LumpedFit::balance(const State& wanted, double time_constant) {
  const double least = least_load * (level_of(targets_.state) - targets_.distal_pressure);
  Result result;
  double change = 1;
  for (int iteration = 0; iteration < 100 && change > precision; ++iteration) {
    set_outlets(time_constant);
    const Cycle cycle = run_to_periodic();
    result = {{}, cycle.state};
    change = 0;
    double lowest = least;
    for (std::size_t k = 0; k < resistances_.size(); ++k) {
      result.windkessels.push_back(*vessel_.windkessel(targets_.outlets[k]));
      const double load =
          cycle.pressures[k] - targets_.distal_pressure + level_of(wanted) - level_of(cycle.state);
      if (load < lowest) {
        lowest = load;
        result.limit = Limit::drop;
        result.starved = k;
      }
      const double resistance = std::max(load, least) / (inflow_ * wanted.shares[k]);
      change = std::max(change, std::abs(resistance / resistances_[k] - 1));
      resistances_[k] = resistance;
    }
  }
  return result;
}

LumpedFit::Result LumpedFit::fit(const State& wanted) {
  struct Trial {
    double time_constant = 0;
    Result result;
    double excess = 0;  // of the pulse
  };
  const auto attempt = [&](double time_constant) {
    Trial trial = {time_constant, balance(wanted, time_constant)};
    trial.excess = pulse_of(trial.result.state) - pulse_of(wanted);
    return trial;
  };
  const auto nearer = [](const Trial& a, const Trial& b) {
    return std::abs(a.excess) < std::abs(b.excess) ? a : b;
  };

  Trial from = attempt(time_constant_);
  Trial to = from;
  Trial best = from;
  const bool softens = from.excess > 0;
  while ((to.excess > 0) == softens) {
    const double next = std::clamp(to.time_constant * (softens ? 2 : 0.5), shortest * vessel_.period(),
                                   longest * vessel_.period());
    if (next == to.time_constant) {
      if (best.result.limit == Limit::none) {
        best.result.limit = softens ? Limit::least_pulse : Limit::most_pulse;
      }
      return best.result;
    }
    from = to;
    to = attempt(next);
    best = nearer(best, to);
  }
  // False position, in the reciprocal, to which a capacitor's swing is proportional.
  for (int iteration = 0; iteration < 20 && std::abs(best.excess) > 2 * precision * pulse_of(wanted);
       ++iteration) {
    const Trial middle = attempt(
        1 / std::lerp(1 / from.time_constant, 1 / to.time_constant, from.excess / (from.excess - to.excess)));
    ((middle.excess > 0) == softens ? from : to) = middle;
    best = nearer(best, middle);
  }
  time_constant_ = best.time_constant;
  return best.result;
}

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
State next_aim(const std::vector<State>& lumped, const std::vector<State>& found, const Targets& targets) {
  const std::vector<double> missing = gap(found.back(), targets.state, targets);
  State aim = moved(lumped.back(), missing, 1, targets);
  if (found.size() > 1) {
    const std::vector<double> asked = gap(lumped[found.size() - 2], lumped.back(), targets);
    const std::vector<double> answered = gap(found[found.size() - 2], found.back(), targets);
    const double along = std::inner_product(answered.begin(), answered.end(), missing.begin(), 0.0) /
                         std::inner_product(answered.begin(), answered.end(), answered.begin(), 1.0);
    aim = moved(aim, asked, std::clamp(along, -1.0, 1.0), targets);
    aim = moved(aim, answered, -std::clamp(along, -1.0, 1.0), targets);
  }
  return aim;
}

}  // namespace bruit::studies
