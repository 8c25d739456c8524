#include "models/vessel/next_levels.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "models/vessel/circulation/placement.hpp"
#include "models/vessel/least_errors.hpp"

namespace bruit::vessel {
namespace {

// The other parts of the bar take the rest of the tolerance.
constexpr double share_of_layers = 0.8;

// The grid may be finer at a station than was asked, beside a finer zone or an opening.
std::vector<int> with_layers(std::vector<int> levels, const Plan& plan, const lattice::WallValues& wall,
                             const NextGrid& aim) {
  const std::vector<geometry::Station>& stations = plan.vessel.lines().stations;
  const int coarsest = plan.resolved.ladder.value().dropped_levels + plan.emptied_levels;
  std::vector<int> present;
  present.reserve(stations.size());
  for (const geometry::Station& station : stations) {
    present.push_back(coarsest + plan.grid.nest.level_at(station.position));
  }
  const std::vector<bool> chosen = layers_to_refine(stations, present, station_layers(plan, wall), aim);
  std::ranges::transform(present, chosen, present.begin(), std::plus());
  const int least = std::ranges::min(present);
  for (std::size_t k = 0; k < levels.size(); ++k) {
    levels[k] = std::max(levels[k], chosen[k] ? present[k] : least);
  }
  return levels;
}

// Of the nodes, from the present grid's levels to those of this ladder.
double growth(const Plan& plan, const lattice::Ladder& next) {
  const double spacing = plan.resolved.ladder.value().series_spacing(plan.resolved.spacing.value());
  const Nesting nesting =
      nest_vessel(plan.vessel, plan.forecast, std::ldexp(spacing, -next.dropped_levels), next.zones);
  return static_cast<double>(count_nodes(plan.vessel, nesting.nest)) /
         static_cast<double>(count_nodes(plan.vessel, plan.grid.nest));
}

}  // namespace

void place_next_levels(lattice::Ladder& next, double ratio, const Plan& plan, const GridFindings& found) {
  const double tolerance = plan.resolved.allowed_error();
  std::vector<int> levels = levels_of(next, plan.vessel);
  if (!found.peak_speeds.empty()) {
    const Placement for_jets = place_levels(plan.vessel, plan.forecast, tolerance, found.peak_speeds);
    std::ranges::transform(levels, for_jets.levels, levels.begin(), std::ranges::max);
    set_levels(next, plan.vessel, levels);
  }
  // A flow with thin layers takes a third grid for its bars in any case.
  const double least_ratio = ratio * (next.finished.size() == 1 ? lattice::Ladder::usual_ratio : 1);
  const NextGrid aim = {share_of_layers * tolerance, least_ratio, next.in_lockstep};
  // A user's regions would grow with the levels around them.
  if (!plan.resolved.regions.empty() || error_of(wall_layers(plan, found.wall), aim.ratio) <= aim.error) {
    return;
  }
  lattice::Ladder finer = next;
  set_levels(finer, plan.vessel, with_layers(levels, plan, found.wall, aim));
  if (ratio * std::cbrt(growth(plan, finer)) <= found.room) {
    next = finer;
  }
}

}  // namespace bruit::vessel
