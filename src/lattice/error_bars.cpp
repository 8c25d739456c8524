#include "lattice/error_bars.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/extremes.hpp"

namespace bruit::lattice {
namespace {

constexpr double share_of_like_bars = 0.3;

// Friction and the losses in jets err alike. Flows and pressures are largely set by the case.
bool follows_friction(Figure::Kind kind) {
  return kind < Figure::Kind::flow;
}

std::optional<double> grid_error_of(const Figure& figure, double spacing, const std::vector<Rung>& coarser) {
  constexpr std::size_t most_fitted = 4;
  std::vector<GridValue> series = {{}};
  for (auto rung = coarser.rbegin(); rung != coarser.rend() && series.size() < most_fitted; ++rung) {
    if (const Figure* earlier = rung->find(figure.path)) {
      series.push_back({rung->spacing / spacing, earlier->value - figure.value});
    }
  }
  return series.size() > 1 ? std::optional(grid_error(series)) : std::nullopt;
}

}  // namespace

double Extrapolated::error() const {
  return 1.25 * std::abs(limit) + scatter;
}

Extrapolated fit_with_order(const std::vector<GridValue>& series, double order) {
  const auto mean_of = [&](auto term) {
    double sum = 0;
    double weights = 0;
    for (const auto& [spacing, value] : series) {
      sum += term(std::pow(spacing, order), value) / (spacing * spacing);
      weights += 1 / (spacing * spacing);
    }
    return sum / weights;
  };
  const double middle = mean_of([](double power, double) { return power; });
  const double slope = mean_of([&](double power, double value) { return (power - middle) * value; }) /
                       mean_of([&](double power, double) { return std::pow(power - middle, 2); });
  const double limit = mean_of([&](double power, double value) { return value - slope * power; });
  return {limit, std::sqrt(mean_of([&](double power, double value) {
            return std::pow(value - limit - slope * power, 2);
          }))};
}

double grid_error(const std::vector<GridValue>& series) {
  Extrapolated best = fit_with_order(series, 2);
  if (series.size() == 2) {
    return 3 * std::abs(best.limit);
  }
  for (int twentieths = 20; twentieths < 40; ++twentieths) {
    best = std::min(best, fit_with_order(series, twentieths / 20.0),
                    [](const Extrapolated& a, const Extrapolated& b) { return a.scatter < b.scatter; });
  }
  return best.error();
}

const Figure* Rung::find(const Figure::Path& path) const {
  const auto found = std::ranges::find(figures, path, &Figure::path);
  return found == figures.end() ? nullptr : &*found;
}

std::optional<ErrorParts> add_error_bars(Rung& rung, std::vector<Rung> coarser, double step_error) {
  std::erase_if(coarser, [&](const Rung& other) { return other.length != rung.length; });
  if (coarser.empty()) {
    return std::nullopt;
  }
  std::map<Figure::Kind, double> measures;
  for (Figure& figure : rung.figures) {
    if (const Figure* earlier = coarser.back().find(figure.path); earlier != nullptr && !figure.unsettled) {
      figure.unsettled = figure.first_cycle = earlier->first_cycle;
    }
    figure.error = grid_error_of(figure, rung.spacing, coarser);
    figure.error =
        figure.error ? std::optional(larger_or_nan(*figure.error, figure.least_error)) : std::nullopt;
    measures[figure.kind] = std::max(measures[figure.kind], figure.judged_size.value_or(0));
  }
  const auto share = [&](const Figure& figure, std::optional<double> error) {
    const double measure = measures[figure.kind];
    return figure.judged_size && measure > 0 ? error.value_or(0) / measure : 0;
  };
  std::map<bool, double> like_shares;
  ErrorParts parts;
  for (const Figure& figure : rung.figures) {
    double& largest = like_shares[follows_friction(figure.kind)];
    largest = larger_or_nan(largest, share(figure, figure.error));
    parts = {larger_or_nan(parts.grid, largest),
             larger_or_nan(parts.unsettled, share(figure, figure.unsettled))};
  }
  double of_all = 0;
  std::optional<double> least_of_drops;
  for (Figure& figure : rung.figures) {
    if (!figure.error) {
      continue;
    }
    const double size = figure.judged_size || follows_friction(figure.kind) ? std::abs(figure.value) : 0;
    figure.error = std::hypot(
        larger_or_nan(*figure.error, share_of_like_bars * like_shares[follows_friction(figure.kind)] * size),
        follows_friction(figure.kind) ? step_error * size : 0, figure.unsettled.value_or(0));
    if (figure.kind == Figure::Kind::drop && figure.judged_size) {
      least_of_drops = std::min(least_of_drops.value_or(*figure.error), *figure.error);
    }
    of_all = larger_or_nan(of_all, share(figure, figure.error));
  }
  // A pressure is an outlet's plus a drop. One that the case fixes would otherwise be known to its round-off.
  for (Figure& figure : rung.figures) {
    if (figure.error && figure.kind == Figure::Kind::inner_pressure) {
      figure.error = larger_or_nan(*figure.error, least_of_drops.value_or(0));
    } else if (figure.error && figure.kind == Figure::Kind::outlet_pressure) {
      figure.error = larger_or_nan(*figure.error, 1e-3 * measures[Figure::Kind::drop]);
    }
  }
  rung.error = of_all;
  return parts;
}

}  // namespace bruit::lattice
