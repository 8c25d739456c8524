#include "models/vessel/circulation/nesting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "geometry/cap.hpp"
#include "geometry/voxels.hpp"
#include "models/vessel/circulation/extensions.hpp"

namespace bruit::vessel {
namespace {

// Around all the nodes that an opening on this level drives or reads.
geometry::Zone zone_of(const Vessel& vessel, const Forecast& forecast, int index, double coarsest,
                       int level) {
  const geometry::Opening& opening = vessel.opening(index);
  const double spacing = std::ldexp(coarsest, -level);
  const double margin = 2 * spacing + geometry::Cap(opening).raggedness();
  const double inside = (vessel.inlet(index) ? 4.5 : 1.5) * spacing;
  const double outside = wanted_extension(vessel, forecast, index, spacing, Outlets::free);
  double radius = 0;
  for (const Vec3& corner : opening.rim) {
    radius = std::max(radius, norm(corner - opening.centre));
  }
  return {opening.centre - opening.normal * (inside + margin),
          opening.centre + opening.normal * (outside + margin), radius + 2 * spacing, level, false};
}

std::int64_t count_on_level(const Vessel& vessel, const geometry::Nest& nest, int level) {
  const std::vector<std::int64_t> counts = geometry::count_nodes(
      vessel.shape(), nest.grid(level), {0, nest.grid(level).layers()}, nest.clip(level));
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace

const geometry::Station& Nesting::tightest_before(const Vessel& vessel, int opening) const {
  const std::vector<geometry::Station>& stations = vessel.lines().stations;
  int tightest = vessel.lines().ends[opening];
  for (int k = tightest; k >= 0; k = stations[k].parent) {
    tightest = cells_across(stations[k]) < cells_across(stations[tightest]) ? k : tightest;
  }
  return stations[tightest];
}

int Nesting::tightest_branch(const Vessel& vessel) const {
  const auto cells = [&](int opening) {
    const bool is_root = vessel.lines().root_of(opening) == vessel.lines().ends[opening];
    return std::pair(is_root, cells_across(tightest_before(vessel, opening)));
  };
  return std::ranges::min(std::views::iota(0, vessel.opening_count()), {}, cells);
}

Nesting nest_vessel(const Vessel& vessel, const Forecast& forecast, double spacing,
                    std::vector<geometry::Zone> zones) {
  Bounds bounds = vessel.shape().bounds();
  for (int k = 0; k < vessel.opening_count() && !zones.empty(); ++k) {
    const geometry::Zone longest = zone_of(vessel, forecast, k, spacing, 0);
    bounds.add(longest.to - Vec3{1, 1, 1} * longest.radius);
    bounds.add(longest.to + Vec3{1, 1, 1} * longest.radius);
  }
  const geometry::Grid grid = geometry::grid_around(bounds, vessel.shape().bounds(), spacing);
  std::vector<geometry::Zone> all = zones;
  for (geometry::Zone& zone : all) {
    // A zone takes every cell that it touches.
    zone.radius += std::ldexp(spacing, -zone.level);
  }
  Nesting nesting = {geometry::Nest(grid, all), std::vector<int>(vessel.opening_count())};
  // An opening takes the finest level that comes near it, which may then come near another.
  for (bool has_grown = !zones.empty(); has_grown;) {
    has_grown = false;
    for (int k = 0; k < vessel.opening_count(); ++k) {
      int& level = nesting.opening_levels[k];
      const int middle = nesting.nest.level_at(vessel.opening(k).centre);
      if (const int finest =
              nesting.nest.finest_in(zone_of(vessel, forecast, k, spacing, std::max(level, middle)));
          finest > level) {
        level = finest;
        all.push_back(zone_of(vessel, forecast, k, spacing, level));
        has_grown = true;
      }
    }
    nesting.nest = has_grown ? geometry::Nest(grid, all) : std::move(nesting.nest);
  }
  if (zones.empty() || count_on_level(vessel, nesting.nest, 0) > 0) {
    return nesting;
  }
  for (geometry::Zone& zone : zones) {
    --zone.level;
  }
  std::erase_if(zones, [](const geometry::Zone& zone) { return zone.level == 0; });
  nesting = nest_vessel(vessel, forecast, spacing / 2, zones);
  ++nesting.emptied_levels;
  return nesting;
}

std::int64_t count_nodes(const Vessel& vessel, const geometry::Nest& nest) {
  std::int64_t nodes = 0;
  for (int level = 0; level < nest.levels(); ++level) {
    nodes += count_on_level(vessel, nest, level);
  }
  return nodes;
}

}  // namespace bruit::vessel
