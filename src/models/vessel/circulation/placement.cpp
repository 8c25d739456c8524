#include "models/vessel/circulation/placement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bruit::vessel {
namespace {

using geometry::Station;

constexpr int most_halvings = 6;

// For each station, on the ladder's first grid.
std::vector<double> wanted_spacings(const Vessel& vessel, const Forecast& forecast,
                                    std::span<const double> found_speeds) {
  const std::vector<Station>& stations = vessel.lines().stations;
  const double viscosity = vessel.fluid().kinematic_viscosity();
  const double laminar = first_laminar_excess * laminar_spacing(vessel, forecast) * forecast.peak_speed;
  // A pulse leaves a layer of this depth on every wall.
  const double stokes_layer = std::sqrt(viscosity * vessel.period() / std::numbers::pi);
  std::vector<double> wanted;
  for (std::size_t k = 0; k < stations.size(); ++k) {
    const Station& station = stations[k];
    const double speed = std::max({forecast.speeds[k], found_speeds.empty() ? 0 : found_speeds[k], 1e-30});
    const double reynolds = speed / 1.5 * station.width / viscosity;
    // A boundary layer thins with the root of the Reynolds number.
    double spacing = station.width / std::max(first_cells_across, 0.15 * std::sqrt(reynolds));
    spacing = std::min(
        {spacing, laminar > 0 ? laminar / speed : spacing, stokes_layer > 0 ? 1.5 * stokes_layer : spacing});
    if (station.parent >= 0) {
      // The jet behind a throat needs the throat's cells, and the faster it is the farther it goes.
      const double cells_to_double = 80 * std::clamp(reynolds / 300, 0.1, 1.0);
      spacing = std::min(spacing, wanted[station.parent] + station.length / cells_to_double);
    }
    wanted.push_back(spacing);
  }
  return wanted;
}

// Levels from 0 to `halvings`, of which the last has the finest spacing.
struct Spacings {
  double finest = 0;
  int halvings = 0;

  int level_for(double wanted) const {
    return halvings - std::clamp(static_cast<int>(std::log2(wanted / finest) + 1e-9), 0, halvings);
  }
  double of(int level) const { return std::ldexp(finest, halvings - level); }

  // Of each stretch's volume over its spacing to this power: 3 for the nodes, and 4 for their updates.
  double sum(const Vessel& vessel, std::span<const double> wanted, int power) const {
    double total = 0;
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const Station& station = vessel.lines().stations[k];
      total += station.area * station.length / std::pow(of(level_for(wanted[k])), power);
    }
    return total;
  }
};

// A level must save enough to pay for its border. The first must also pay for the wavefront, which levels
// lack.
Spacings cheapest_spacings(const Vessel& vessel, std::span<const double> wanted) {
  const auto cost = [&](const Spacings& spacings) {
    return spacings.sum(vessel, wanted, 4) *
           (spacings.halvings == 0 ? 1 : 2 * std::pow(1.2, spacings.halvings));
  };
  const double least = std::ranges::min(wanted);
  Spacings best = {least, 0};
  for (int halvings = 1; halvings <= most_halvings; ++halvings) {
    for (int step = 0; step < 6; ++step) {
      best = std::ranges::min(best, Spacings{least * std::exp2(-step / 8.0), halvings}, {}, cost);
    }
  }
  return best;
}

// For each station, how far its share of the wall reaches. That includes any sac or blind branch beside it.
std::vector<double> wall_reaches(const Vessel& vessel) {
  constexpr std::size_t most_points = 20'000;
  const std::vector<Station>& stations = vessel.lines().stations;
  std::vector<double> reaches(stations.size());
  std::ranges::transform(stations, reaches.begin(), [](const Station& station) { return station.width / 2; });
  const std::vector<Vec3> points = vessel.shape().mesh().points;
  const std::size_t stride = points.size() / most_points + 1;
  double* const largest = reaches.data();
#pragma omp parallel for reduction(max : largest[:reaches.size()])
  for (std::size_t k = 0; k < points.size(); k += stride) {
    const int nearest = geometry::nearest_station(stations, points[k]);
    largest[nearest] = std::max(largest[nearest], norm(points[k] - stations[nearest].position));
  }
  return reaches;
}

}  // namespace

Placement place_levels(const Vessel& vessel, const Forecast& forecast, double tolerance,
                       std::span<const double> found_speeds) {
  const std::vector<double> expected = wanted_spacings(vessel, forecast, {});
  const Spacings spacings = cheapest_spacings(vessel, expected);
  if (spacings.halvings == 0) {
    return {choose_first_spacing(vessel, forecast, tolerance), std::vector<int>(expected.size())};
  }
  const double nodes = spacings.sum(vessel, expected, 3);
  const double scale = std::clamp(1.0, std::min(std::cbrt(nodes / most_first_nodes), first_cells_across / 4),
                                  std::cbrt(nodes / fewest_first_nodes(tolerance)));
  Placement placement = {spacings.of(0) * scale, {}};
  for (const double wanted : wanted_spacings(vessel, forecast, found_speeds)) {
    placement.levels.push_back(spacings.level_for(wanted));
  }
  return placement;
}

void set_levels(lattice::Ladder& ladder, const Vessel& vessel, std::span<const int> levels) {
  const auto [coarsest, finest] = std::ranges::minmax(levels);
  ladder.dropped_levels = coarsest;
  ladder.zones.clear();
  if (finest == coarsest) {
    return;
  }
  const std::vector<double> reaches = wall_reaches(vessel);
  const std::vector<Station>& stations = vessel.lines().stations;
  for (int k = 0; k < std::ssize(stations); ++k) {
    if (const int level = levels[k] - coarsest; level > 0) {
      const Vec3& before = stations[stations[k].parent < 0 ? k : stations[k].parent].position;
      ladder.zones.push_back({before, stations[k].position, 1.1 * reaches[k], level});
    }
  }
}

std::vector<int> levels_of(const lattice::Ladder& ladder, const Vessel& vessel) {
  std::vector<int> levels;
  for (const Station& station : vessel.lines().stations) {
    const auto own = std::ranges::find(ladder.zones, station.position, &geometry::Zone::to);
    levels.push_back(ladder.dropped_levels + (own == ladder.zones.end() ? 0 : own->level));
  }
  return levels;
}

}  // namespace bruit::vessel
