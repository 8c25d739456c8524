#include "lattice/convergence.hpp"

#include <algorithm>
#include <cmath>

#include "core/extremes.hpp"

namespace bruit::lattice {
namespace {

double peak_of(const Statistics& statistics) {
  return std::max(statistics.max, -statistics.min);
}

// A mean near zero cannot be known to 1% of itself.
double size_of_mean(const Statistics& statistics) {
  return std::max(std::abs(statistics.mean), peak_of(statistics) / 20);
}

double change_of_extremes(const std::vector<Quantities>& groups, const Window& before, const Window& latest) {
  double largest = 0;
  for (const Quantities& group : groups) {
    double scale = group.least_scale;
    double change = 0;
    for (const Series& series : group.series) {
      const Statistics then = series.over(before);
      const Statistics now = series.over(latest);
      scale = std::max(scale, peak_of(now));
      change = std::max({change, std::abs(now.max - then.max), std::abs(now.min - then.min)});
    }
    largest = std::max(largest, scale > 0 ? change / scale : 0);
  }
  return largest;
}

class Comparison {
 public:
  // A group's scale is the size of its largest mean.
  Comparison(const std::vector<Quantities>& groups, const Window& latest) {
    for (const Quantities& group : groups) {
      double scale = group.least_scale;
      for (const Series& series : group.series) {
        scale = larger_or_nan(scale, size_of_mean(series.over(latest)));
      }
      for (std::size_t k = 0; k < group.series.size() && scale != 0; ++k) {
        scaled_.emplace_back(&group.series[k], scale);
      }
    }
  }

  // Of the mean over `latest` from that over `before`.
  double change(const Window& before, const Window& latest) const {
    double largest = 0;
    for (const auto& [series, scale] : scaled_) {
      largest =
          larger_or_nan(largest, std::abs(series->over(latest).mean - series->over(before).mean) / scale);
    }
    return largest;
  }

  double spread(const Window& window) const {
    double largest = 0;
    for (const auto& [series, scale] : scaled_) {
      const Statistics statistics = series->over(window);
      largest = larger_or_nan(largest, (statistics.max - statistics.min) / scale);
    }
    return largest;
  }

 private:
  std::vector<std::pair<const Series*, double>> scaled_;
};

Convergence judge_periodic(const std::vector<Quantities>& groups, double end, const Settling& settling) {
  const double period = settling.period;
  const auto back = [&](int periods) {
    return Window{std::max(0.0, end - (periods + 1) * period), end - periods * period};
  };
  const double periods = end / period + 1e-6;
  Convergence result = {back(0), {}};
  if (periods >= 1 && periods < 2 && settling.needs_one_cycle()) {
    result.first_cycle = settling.first_cycle;
    result.change = settling.first_cycle->means;
    result.converged = true;
    return result;
  }
  if (periods >= 2) {
    const Comparison comparison(groups, back(0));
    if (!settling.starts_from_rest) {
      result.first_cycle = {comparison.change({0, period}, back(0)),
                            change_of_extremes(groups, {0, period}, back(0))};
    }
    // A flow that was poured in from another grid rings for the first quarter of a cycle.
    const double skipped = !settling.starts_from_rest && periods < 3 ? period / 4 : 0;
    result.compared = {{back(1).from + skipped, back(1).to}, {back(0).from + skipped, back(0).to}};
    result.change = comparison.change(result.compared->first, result.compared->second);
    // Changes that shrink by a ratio r leave r / (1 - r) of the last one still to come. Two periods give no
    // ratio, so a slow one is assumed, unless the flow began close to its limit.
    result.to_come = settling.starts_from_rest ? 3 : 1;
    if (periods >= 3) {
      const double earlier = comparison.change(back(2), back(0)) - *result.change;
      const double ratio = earlier > 0 ? std::min(*result.change / earlier, 0.75) : 0;
      result.to_come = std::max(1.0, ratio / (1 - ratio));
    }
  }
  result.converged =
      result.change.value_or(1) * result.to_come < settling.unsteady_limit && end >= settling.developed;
  return result;
}

// The stretches compared grow with the run, so a slow drift cannot pass for a steady state.
Convergence judge_steady(const std::vector<Quantities>& groups, double end, const Settling& settling) {
  const double developed = settling.developed;
  const Window before = {end / 2, 3 * end / 4};
  const Window latest = {3 * end / 4, end};
  const Comparison comparison(groups, latest);
  Convergence result = {{end, end}, comparison.change(before, latest)};
  result.compared = {before, latest};
  // A decay spreads less over the later stretch than it moves between the two, and less than over the
  // earlier.
  const double spread = comparison.spread(latest);
  result.fluctuates = end > developed && spread > 3 * std::max(*result.change, settling.steady_limit) &&
                      spread > comparison.spread(before) / 2;
  if (result.fluctuates) {
    result.window = {end / 2, end};
    result.converged = *result.change < settling.unsteady_limit && end > settling.developments * developed;
  } else {
    // A drift that changes by so much in a quarter of the run has at most this much more to come.
    const Drift drift = settling.drift.value_or(Drift{developed, 0});
    result.to_come = std::max(2.0, 4 * drift.slowest / end);
    const double limit = 2 * settling.steady_limit / result.to_come;
    result.converged = *result.change < limit && spread < 3 * limit && end > drift.from;
  }
  return result;
}

}  // namespace

std::optional<double> Convergence::unsettled(const Series& series, double Statistics::*part) const {
  if (!compared) {
    return std::nullopt;
  }
  const double difference =
      std::abs(series.over(compared->second).*part - series.over(compared->first).*part);
  if (!fluctuates || part != &Statistics::mean) {
    return to_come * difference;
  }
  // Twice the standard error of the means of a few stretches, each long enough to be on its own.
  constexpr int stretches = 6;
  const double length = (window.to - window.from) / stretches;
  const double mean = series.over(window).mean;
  double squares = 0;
  for (int k = 0; k < stretches; ++k) {
    squares +=
        std::pow(series.over({window.from + k * length, window.from + (k + 1) * length}).mean - mean, 2);
  }
  return larger_or_nan(difference, 2 * std::sqrt(squares / (stretches * (stretches - 1))));
}

Convergence judge_convergence(const std::vector<Quantities>& groups, double end, const Settling& settling) {
  return settling.period > 0 ? judge_periodic(groups, end, settling) : judge_steady(groups, end, settling);
}

}  // namespace bruit::lattice
