#include "studies/refine/extrapolate.hpp"

#include <algorithm>
#include <cmath>

#include "core/bisect.hpp"
#include "lattice/error_bars.hpp"

namespace bruit::studies {
namespace {

// Both solvers are of second order, with terms of first order at shocks and corners and of third in damping.
constexpr double lowest_order = 0.5;
constexpr double highest_order = 3.5;

// The ratio of the differences rises with the order.
double order_for(double ratio, double r21, double r32) {
  return bisect(-50, 51, [&](double order) {
    return std::pow(r21, order) * std::expm1(order * std::log(r32)) / std::expm1(order * std::log(r21)) <
           ratio;
  });
}

}  // namespace

Extrapolation extrapolate(const std::array<double, 3>& spacings, const std::array<double, 3>& values,
                          double noise) {
  const auto [coarse, middle, fine] = values;
  Extrapolation result;
  result.spread = std::ranges::max(values) - std::ranges::min(values);
  const double r21 = spacings[1] / spacings[2];
  const std::vector<lattice::GridValue> series = {
      {}, {r21, middle - fine}, {spacings[0] / spacings[2], coarse - fine}};
  result.error_bar = lattice::grid_error(series);
  if (std::abs(middle - fine) <= noise) {
    return result;
  }
  const double ratio = (coarse - middle) / (middle - fine);
  if (ratio <= 0) {
    result.trend = Trend::not_monotone;
    return result;
  }
  const double order = order_for(ratio, r21, spacings[0] / spacings[1]);
  result.order = order;
  if (order < lowest_order || order > highest_order) {
    result.trend = order <= 0 ? Trend::diverging : Trend::implausible_order;
    return result;
  }
  result.trend = Trend::converging;
  // At this order the law passes through all three values, and leaves no scatter.
  const lattice::Extrapolated fit = lattice::fit_with_order(series, order);
  result.limit = fine + fit.limit;
  result.uncertainty = fit.error();
  result.gci = fine == 0 ? std::nullopt : std::optional(*result.uncertainty / std::abs(fine));
  return result;
}

}  // namespace bruit::studies
