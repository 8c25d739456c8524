#include "models/vessel/choose_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "lattice/plan.hpp"
#include "lbm/method/default_method.hpp"
#include "models/vessel/circulation/placement.hpp"

namespace bruit::vessel {
namespace {

bool touches_fluid(const geometry::Zone& zone, const Vessel& vessel) {
  const auto is_near = [&](const geometry::Station& station) {
    return geometry::Zone{zone.from, zone.to, zone.radius + station.width / 2}.holds(station.position);
  };
  return std::ranges::any_of(vessel.lines().stations, is_near) ||
         std::ranges::any_of(vessel.shape().mesh().points,
                             [&](const Vec3& point) { return zone.holds(point); });
}

// Of the fluid in the zone, from the stretches of vessel that lie wholly inside it.
double least_volume(const geometry::Zone& zone, const Vessel& vessel) {
  double volume = 0;
  for (const geometry::Station& station : vessel.lines().stations) {
    const double radius = zone.radius - station.width / 2;
    volume += radius > 0 && geometry::Zone{zone.from, zone.to, radius}.holds(station.position)
                  ? station.area * station.length
                  : 0;
  }
  return volume;
}

}  // namespace

bool may_have_levels(const Case& setup) {
  return lattice::choose_method(setup, 0, 0).lattice == lbm::Lattice::d3q27 &&
         setup.solver.schedule != lbm::Schedule::resident;
}

void choose_spacing_and_zones(Case& setup, const Vessel& vessel, const Forecast& forecast) {
  if (setup.spacing || !setup.ladder) {
    setup.spacing = setup.spacing.value_or(choose_spacing(vessel, forecast));
  } else if (setup.ladder->wanted_spacing) {
    setup.spacing = std::ldexp(to_two_digits(*setup.ladder->wanted_spacing), -setup.ladder->dropped_levels);
  } else if (may_have_levels(setup)) {
    const Placement placement = place_levels(vessel, forecast, setup.allowed_error());
    setup.spacing = to_two_digits(placement.spacing);
    set_levels(*setup.ladder, vessel, placement.levels);
    setup.ladder->in_lockstep =
        vessel.period() == 0 && !setup.time.duration && forecast.peak_reynolds < lbm::most_laminar_reynolds;
  } else {
    setup.spacing = choose_first_spacing(vessel, forecast, setup.allowed_error());
  }
}

std::vector<geometry::Zone> all_zones(const Case& setup, const Vessel& vessel, const lbm::Method& method,
                                      const Context& context) {
  const std::vector<geometry::Zone> placed =
      setup.ladder ? setup.ladder->zones : std::vector<geometry::Zone>();
  std::vector<geometry::Zone> zones = placed;
  for (const Case::Region& region : setup.regions) {
    const std::string key = "grid.regions." + toml_key(region.name);
    if (!may_have_levels(setup)) {
      setup.refuse(key,
                   "levels need the lattice D3Q27, and a schedule that is not resident; remove this "
                   "region, or those keys of [solver]");
    }
    const geometry::Zone zone = {region.at, region.to.value_or(region.at), region.radius, region.levels};
    if (!touches_fluid(zone, vessel)) {
      setup.refuse(key, "this region holds no fluid; move it, or make its radius larger");
    }
    const double nodes =
        least_volume(zone, vessel) / std::pow(std::ldexp(setup.spacing.value(), -zone.level), 3);
    if (lattice::memory_excess(setup, method, nodes, context) > 1) {
      throw ResourceError(
          fmt::format("{}: {}: this region makes at least {:.2g} nodes, which need more memory than is "
                      "free; give it fewer levels or a smaller radius",
                      setup.where(key), key, nodes));
    }
    zones.push_back(zone);
    // The narrower of two zones stands for what they share.
    for (const geometry::Zone& other : placed) {
      if (zone.holds(other.to) || other.holds(zone.from) || other.holds(zone.to)) {
        zones.emplace_back(other.radius < zone.radius || norm(zone.to - zone.from) > 0 ? other : zone).level =
            other.level + zone.level;
      }
    }
  }
  return zones;
}

}  // namespace bruit::vessel
