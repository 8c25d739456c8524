#include "blood/convergence.hpp"

#include <algorithm>
#include <cmath>

namespace bruit::blood {
namespace {

constexpr double steady_tolerance = 1e-3;
constexpr double unsteady_tolerance = 1e-2;

// The quantities that must settle, each over the scale against which its change counts.
class Comparison {
 public:
  Comparison(const Vessel& vessel, const History& history, const Window& latest) {
    const Series& inlet = history.pressures[vessel.main_inlet()];
    std::vector<Series> drops;
    std::vector<Series> levels;
    for (int k = 0; k < vessel.opening_count(); ++k) {
      drops.push_back(inlet - history.pressures[k]);
      if (const Windkessel* outlet = vessel.windkessel(k); outlet != nullptr && outlet->compliance > 0) {
        Series& level = levels.emplace_back(history.pressures[k]);
        for (double& value : level.values) {
          value -= outlet->distal_pressure;
        }
      }
    }
    add(drops, latest);
    add(levels, latest);
    add(history.flows, latest);
    if (vessel.period() == 0) {
      add({history.rms_speed}, latest);
    }
  }

  // Of the mean over `latest` from that over `before`.
  double change(const Window& before, const Window& latest) const {
    double largest = 0;
    for (const auto& [series, scale] : scaled_) {
      largest = std::max(largest, std::abs(series.over(latest).mean - series.over(before).mean) / scale);
    }
    return largest;
  }

  double spread(const Window& window) const {
    double largest = 0;
    for (const auto& [series, scale] : scaled_) {
      const Statistics statistics = series.over(window);
      largest = std::max(largest, (statistics.max - statistics.min) / scale);
    }
    return largest;
  }

 private:
  // A mean near zero cannot be known to 1% of itself, so the kind's largest mean is the scale, or a
  // twentieth of its largest value.
  void add(const std::vector<Series>& kind, const Window& window) {
    double scale = 0;
    for (const Series& series : kind) {
      const Statistics statistics = series.over(window);
      scale = std::max({scale, std::abs(statistics.mean), statistics.max / 20, -statistics.min / 20});
    }
    for (std::size_t k = 0; k < kind.size() && scale > 0; ++k) {
      scaled_.emplace_back(kind[k], scale);
    }
  }

  std::vector<std::pair<Series, double>> scaled_;
};

Convergence judge_periodic(const Vessel& vessel, const History& history) {
  const double period = vessel.period();
  const auto back = [&](int periods) {
    return Window{std::max(0.0, history.end() - (periods + 1) * period), history.end() - periods * period};
  };
  const double periods = history.end() / period + 1e-6;
  Convergence result = {back(0), {}};
  if (periods >= 2) {
    const Comparison comparison(vessel, history, back(0));
    result.change = comparison.change(back(1), back(0));
    // Changes that shrink by a ratio r leave r / (1 - r) of the last one still to come. The first period
    // holds the start, so it says nothing about the ratio.
    double to_come = 3;
    if (periods >= 3) {
      const double earlier = comparison.change(back(2), back(0)) - *result.change;
      const double ratio = earlier > 0 ? std::min(*result.change / earlier, 0.75) : 0;
      to_come = std::max(1.0, ratio / (1 - ratio));
    }
    result.converged = *result.change * to_come < unsteady_tolerance;
  }
  return result;
}

// The stretches compared grow with the run, so a slow drift cannot pass for a steady state.
Convergence judge_steady(const Vessel& vessel, const History& history, double developed) {
  const double end = history.end();
  const Window before = {end / 2, 3 * end / 4};
  const Window latest = {3 * end / 4, end};
  const Comparison comparison(vessel, history, latest);
  Convergence result = {{end, end}, comparison.change(before, latest)};
  // A decay spreads less over the later stretch than it moves between the two.
  result.fluctuates =
      end > developed && comparison.spread(latest) > std::max(3 * *result.change, 3 * steady_tolerance);
  if (result.fluctuates) {
    result.window = {end / 2, end};
    result.converged = *result.change < unsteady_tolerance && end > 3 * developed;
  } else {
    result.converged = *result.change < steady_tolerance && end > developed;
  }
  return result;
}

}  // namespace

Convergence judge_convergence(const Vessel& vessel, const History& history, double developed) {
  return vessel.period() > 0 ? judge_periodic(vessel, history) : judge_steady(vessel, history, developed);
}

}  // namespace bruit::blood
