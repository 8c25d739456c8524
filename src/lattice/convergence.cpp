#include "lattice/convergence.hpp"

#include <algorithm>
#include <cmath>

#include "core/extremes.hpp"

namespace bruit::lattice {
namespace {

constexpr double steady_tolerance = 1e-3;
constexpr double unsteady_tolerance = 1e-2;

class Comparison {
 public:
  // A mean near zero cannot be known to 1% of itself, so a group's scale is its largest mean, or a
  // twentieth of its largest value.
  Comparison(const std::vector<Quantities>& groups, const Window& latest) {
    for (const Quantities& group : groups) {
      double scale = group.least_scale;
      for (const Series& series : group.series) {
        const Statistics statistics = series.over(latest);
        scale = larger_or_nan(
            scale, std::max({std::abs(statistics.mean), statistics.max / 20, -statistics.min / 20}));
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

Convergence judge_periodic(const std::vector<Quantities>& groups, double end, double period) {
  const auto back = [&](int periods) {
    return Window{std::max(0.0, end - (periods + 1) * period), end - periods * period};
  };
  const double periods = end / period + 1e-6;
  Convergence result = {back(0), {}};
  if (periods >= 2) {
    const Comparison comparison(groups, back(0));
    result.change = comparison.change(back(1), back(0));
    // Changes that shrink by a ratio r leave r / (1 - r) of the last one still to come. Two periods give no
    // ratio, so a slow one is assumed.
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
Convergence judge_steady(const std::vector<Quantities>& groups, double end, double developed) {
  const Window before = {end / 2, 3 * end / 4};
  const Window latest = {3 * end / 4, end};
  const Comparison comparison(groups, latest);
  Convergence result = {{end, end}, comparison.change(before, latest)};
  // A decay spreads less over the later stretch than it moves between the two, and less than over the
  // earlier.
  const double spread = comparison.spread(latest);
  result.fluctuates = end > developed && spread > 3 * std::max(*result.change, steady_tolerance) &&
                      spread > comparison.spread(before) / 2;
  if (result.fluctuates) {
    result.window = {end / 2, end};
    result.converged = *result.change < unsteady_tolerance && end > 3 * developed;
  } else {
    result.converged = *result.change < steady_tolerance && spread < 3 * steady_tolerance && end > developed;
  }
  return result;
}

}  // namespace

Convergence judge_convergence(const std::vector<Quantities>& groups, double end, double period,
                              double developed) {
  if (period == 0) {
    return judge_steady(groups, end, developed);
  }
  Convergence result = judge_periodic(groups, end, period);
  result.converged = result.converged && end >= developed;
  return result;
}

}  // namespace bruit::lattice
