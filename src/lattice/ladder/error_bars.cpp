#include "lattice/ladder/error_bars.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/bisect.hpp"
#include "core/extremes.hpp"

namespace bruit::lattice {
namespace {

constexpr double share_of_like_bars = 0.3;

// Friction and the losses in jets err alike. Flows and pressures are largely set by the case.
bool follows_friction(Figure::Kind kind) {
  return kind < Figure::Kind::flow;
}

std::optional<double> grid_error(const Figure& figure, double spacing, std::span<const Rung> coarser) {
  const Figure* middle = coarser.back().find(figure.path);
  if (middle == nullptr) {
    return std::nullopt;
  }
  const double ratio = coarser.back().spacing / spacing;
  const double change = figure.value - middle->value;
  const Figure* coarse = coarser.size() > 1 ? coarser[coarser.size() - 2].find(figure.path) : nullptr;
  if (coarse == nullptr) {
    return 3 * std::abs(change) / (ratio * ratio - 1);
  }
  const double ratio_before = coarser[coarser.size() - 2].spacing / coarser.back().spacing;
  const double change_before = middle->value - coarse->value;
  const auto left_by = [&](double order) { return std::abs(change) / (std::pow(ratio, order) - 1); };
  const auto left_before_by = [&](double order) {
    return std::abs(change_before) / (std::pow(ratio_before, order) - 1) / std::pow(ratio, order);
  };
  // Values that swing have no order, and lie about their limit.
  const double left =
      change * change_before > 0
          ? left_by(bisect(1, 2, [&](double order) { return left_by(order) < left_before_by(order); }))
          : std::max(std::abs(change), left_by(2));
  return 1.25 * std::max(left, left_before_by(2) / 2);
}

}  // namespace

const Figure* Rung::find(const Figure::Path& path) const {
  const auto found = std::ranges::find(figures, path, &Figure::path);
  return found == figures.end() ? nullptr : &*found;
}

std::optional<double> add_error_bars(Rung& rung, std::span<const Rung> coarser, double step_error) {
  if (coarser.empty()) {
    return std::nullopt;
  }
  std::map<Figure::Kind, double> measures;
  for (Figure& figure : rung.figures) {
    figure.error = grid_error(figure, rung.spacing, coarser);
    figure.error =
        figure.error ? std::optional(larger_or_nan(*figure.error, figure.least_error)) : std::nullopt;
    measures[figure.kind] = std::max(measures[figure.kind], figure.judged_size.value_or(0));
  }
  const auto share = [&](const Figure& figure) {
    const double measure = measures[figure.kind];
    return figure.judged_size && measure > 0 ? figure.error.value_or(0) / measure : 0;
  };
  std::map<bool, double> like_shares;
  for (const Figure& figure : rung.figures) {
    double& largest = like_shares[follows_friction(figure.kind)];
    largest = larger_or_nan(largest, share(figure));
  }
  double of_all = 0;
  for (Figure& figure : rung.figures) {
    if (!figure.error) {
      continue;
    }
    const double size = figure.judged_size || follows_friction(figure.kind) ? std::abs(figure.value) : 0;
    figure.error = std::hypot(
        larger_or_nan(*figure.error, share_of_like_bars * like_shares[follows_friction(figure.kind)] * size),
        follows_friction(figure.kind) ? step_error * size : 0, figure.unsettled.value_or(0));
    // A pressure that the case fixes would otherwise be known to its round-off.
    figure.error = larger_or_nan(
        *figure.error, figure.kind == Figure::Kind::pressure ? 1e-3 * measures[Figure::Kind::drop] : 0);
    of_all = larger_or_nan(of_all, share(figure));
  }
  rung.error = of_all;
  return larger_or_nan(like_shares[true], like_shares[false]);
}

}  // namespace bruit::lattice
