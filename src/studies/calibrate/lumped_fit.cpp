#include "studies/calibrate/lumped_fit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace bruit::studies {
namespace {

using State = Calibration::State;

constexpr double precision = 2e-4;
constexpr double usual_proximal = 0.09;
// Time constants, in periods.
constexpr double shortest = 1.0 / 32;
constexpr double longest_usual = 3;
constexpr double longest = 32;
// The least part of the pressure that is left for a Windkessel to take.
constexpr double least_load = 0.02;

double pulse_of(const State& state) {
  return state.systolic - state.diastolic;
}

// From `from` to `to`, in tolerances: the goals, and then each share by its logarithm.
std::vector<double> gap(const State& from, State to, const Targets& targets) {
  to = targets.with_part_behind(to, targets.part_behind(from));
  std::vector<double> result;
  result.reserve(targets.goals.size() + to.shares.size());
  for (const Calibration::Goal& goal : targets.goals) {
    result.push_back((to.*goal.value - from.*goal.value) / goal.tolerance);
  }
  for (std::size_t k = 0; k < to.shares.size(); ++k) {
    result.push_back(std::log(std::max(to.shares[k], 1e-6) / std::max(from.shares[k], 1e-6)) *
                     targets.state.shares[k] / targets.tolerance_of_share(k));
  }
  return result;
}

State moved(State state, const std::vector<double>& gap, double factor, const Targets& targets) {
  auto part = gap.begin();
  for (const Calibration::Goal& goal : targets.goals) {
    state.*goal.value += factor * *part++ * goal.tolerance;
  }
  for (std::size_t k = 0; k < state.shares.size(); ++k) {
    state.shares[k] = std::max(state.shares[k], 1e-6) *
                      std::exp(factor * *part++ * targets.tolerance_of_share(k) / targets.state.shares[k]);
  }
  const double total = std::accumulate(state.shares.begin(), state.shares.end(), 0.0);
  for (double& share : state.shares) {
    share /= total;
  }
  return state;
}

struct Trial {
  LumpedFit::Result result;
  double excess = 0;  // which falls as the setting rises
  double setting = 0;
  bool is_at_end = false;
};

// Moves the setting within its range until the excess is within the tolerance, and gives the best trial.
Trial search(double& setting, std::array<double, 2> range, double tolerance,
             const std::function<Trial()>& run) {
  std::optional<Trial> best;
  const auto attempt = [&](double value) {
    setting = value;
    Trial trial = run();
    trial.setting = value;
    best = !best || std::abs(trial.excess) < std::abs(best->excess) ? trial : best;
    return trial;
  };
  Trial from = attempt(setting);
  Trial to = from;
  const bool rises = from.excess > 0;
  while ((to.excess > 0) == rises && std::abs(best->excess) > tolerance && !best->is_at_end) {
    const double next = std::clamp(to.setting * (rises ? 2 : 0.5), range[0], range[1]);
    best->is_at_end = next == to.setting;
    from = std::exchange(to, best->is_at_end ? to : attempt(next));
  }
  // False position, in the reciprocal, to which a capacitor's swing is proportional.
  for (int iteration = 0; iteration < 20 && std::abs(best->excess) > tolerance && !best->is_at_end;
       ++iteration) {
    const Trial middle =
        attempt(1 / std::lerp(1 / from.setting, 1 / to.setting, from.excess / (from.excess - to.excess)));
    ((middle.excess > 0) == rises ? from : to) = middle;
  }
  setting = best->setting;
  return *best;
}

LumpedFit::Result result_of(const Trial& trial, LumpedFit::Limit limit) {
  LumpedFit::Result result = trial.result;
  result.limit = trial.is_at_end && result.limit == LumpedFit::Limit::none ? limit : result.limit;
  return result;
}

}  // namespace

LumpedFit::LumpedFit(vessel::Vessel& vessel, const Targets& targets)
    : vessel_(vessel),
      targets_(targets),
      time_constant_(2 * vessel.period()),
      odds_(targets.part_behind(targets.state) / (1 - targets.part_behind(targets.state))) {
  for (const double share : targets.state.shares) {
    resistances_.push_back((level_of(targets.state) - targets.distal_pressure) /
                           (targets.state.flow * share));
  }
}

double LumpedFit::level_of(const State& state) const {
  return targets_.level == Targets::Level::pulse ? (state.systolic + state.diastolic) / 2 : state.mean;
}

double LumpedFit::distal_pressure_of(std::size_t outlet) const {
  const auto* bed = vessel_.rule<vessel::Coronary>(targets_.outlets[outlet]);
  return bed != nullptr ? bed->distal_pressure.mean() : targets_.distal_pressure;
}

std::vector<vessel::Rule> LumpedFit::set_outlets() {
  std::vector<vessel::Condition> conditions = vessel_.conditions();
  std::vector<vessel::Rule> rules;
  for (std::size_t k = 0; k < resistances_.size(); ++k) {
    vessel::Rule& rule = conditions[targets_.outlets[k]].rule;
    const double time_constant = time_constant_ * (targets_.are_behind[k] ? slowness_ : 1);
    if (const auto* bed = std::get_if<vessel::Coronary>(&rule)) {
      rule = bed->part(bed->resistance() / resistances_[k]);
    } else if (time_constant == 0) {
      rule = vessel::Windkessel{resistances_[k], 0, 0, targets_.distal_pressure};
    } else {
      const double proximal = targets_.proximal.value_or(
          usual_proximal * std::min(1.0, longest_usual * vessel_.period() / time_constant));
      const double distal = (1 - proximal) * resistances_[k];
      rule = vessel::Windkessel{proximal * resistances_[k], time_constant / distal, distal,
                                targets_.distal_pressure};
    }
    rules.push_back(rule);
  }
  vessel_.set_conditions(conditions);
  return rules;
}

LumpedFit::Cycle LumpedFit::run_cycle() const {
  const std::vector<int>& outlets = targets_.outlets;
  vessel::LumpedModel model(vessel_);
  const int steps = model.steps_per_period();
  Cycle cycle = {{-HUGE_VAL, HUGE_VAL, std::vector<double>(outlets.size()), 0, 0, -HUGE_VAL, HUGE_VAL},
                 std::vector<double>(outlets.size())};
  State& state = cycle.state;
  for (int step = 0; step < steps; ++step) {
    model.advance();
    const double first = model.pressure_at(targets_.cuff);
    const double second = model.pressure_at(targets_.second_cuff.value_or(targets_.cuff));
    state.systolic = std::max(state.systolic, first);
    state.diastolic = std::min(state.diastolic, first);
    state.mean += first / steps;
    state.second_systolic = std::max(state.second_systolic, second);
    state.second_diastolic = std::min(state.second_diastolic, second);
    for (std::size_t k = 0; k < outlets.size(); ++k) {
      state.shares[k] += model.outflow(outlets[k]) / steps;
      cycle.pressures[k] += model.pressure_at(outlets[k]) / steps;
    }
  }
  state.flow = std::accumulate(state.shares.begin(), state.shares.end(), 0.0);
  for (double& share : state.shares) {
    share /= state.flow;
  }
  return cycle;
}

// Each resistance becomes the one that would pass its wanted flow at its present pressure, moved to the
// wanted level. That leaves of an error the part that the vessel has in the resistance, and so always
// converges.
LumpedFit::Result LumpedFit::balance(const State& wanted) {
  const double least = least_load * (level_of(targets_.state) - targets_.distal_pressure);
  Result result;
  double change = 1;
  for (int iteration = 0; iteration < 100 && change > precision; ++iteration) {
    const std::vector<vessel::Rule> rules = set_outlets();
    const Cycle cycle = run_cycle();
    result = {rules, cycle.state};
    change = 0;
    double lowest = least;
    const double rise = targets_.level == Targets::Level::flow ? 0 : level_of(wanted) - level_of(cycle.state);
    for (std::size_t k = 0; k < resistances_.size(); ++k) {
      const double load = cycle.pressures[k] - distal_pressure_of(k) + rise;
      if (load < lowest) {
        lowest = load;
        result.limit = Limit::drop;
        result.starved = k;
      }
      const double resistance = std::max(load, least) / (wanted.flow * wanted.shares[k]);
      change = std::max(change, std::abs(resistance / resistances_[k] - 1));
      resistances_[k] = resistance;
    }
  }
  return result;
}

LumpedFit::Result LumpedFit::fit_pulse(const State& wanted) {
  const Trial best = search(time_constant_, {shortest * vessel_.period(), longest * vessel_.period()},
                            2 * precision * pulse_of(wanted), [&] {
                              const Result result = balance(wanted);
                              return Trial{result, pulse_of(result.state) - pulse_of(wanted)};
                            });
  return result_of(best, best.excess > 0 ? Limit::least_pulse : Limit::most_pulse);
}

LumpedFit::Result LumpedFit::fit(const State& wanted) {
  if (targets_.level != Targets::Level::pulse) {
    return balance(wanted);
  }
  if (!targets_.second_cuff) {
    return fit_pulse(wanted);
  }
  const double tolerance = targets_.pressure_tolerance / 20;
  const auto fit_systolic = [&] {
    const auto run = [&] {
      const Result result = fit_pulse(targets_.with_part_behind(wanted, odds_ / (1 + odds_)));
      return Trial{result, result.state.second_systolic - wanted.second_systolic};
    };
    return result_of(search(odds_, {1.0 / 30, 30}, tolerance, run), Limit::second_cuff);
  };
  const auto run = [&] {
    const Result result = fit_systolic();
    return Trial{result, wanted.second_diastolic - result.state.second_diastolic};
  };
  return targets_.state.second_diastolic == 0
             ? fit_systolic()
             : result_of(search(slowness_, {1.0 / 16, 16}, 4 * tolerance, run), Limit::second_cuff);
}

double distance(const State& a, const State& b, const Targets& targets) {
  const std::vector<double> shares = targets.with_part_behind(b, targets.part_behind(a)).shares;
  double largest = 0;
  for (const Calibration::Goal& goal : targets.goals) {
    largest = std::max(largest, std::abs(a.*goal.value - b.*goal.value) / goal.tolerance);
  }
  for (std::size_t k = 0; k < a.shares.size(); ++k) {
    largest = std::max(largest, std::abs(a.shares[k] - shares[k]) / targets.tolerance_of_share(k));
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
