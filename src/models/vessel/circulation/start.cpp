#include "models/vessel/circulation/start.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "models/vessel/circulation/lumped.hpp"

namespace bruit::vessel {
namespace {

// From a station's parent to it.
struct Stretch {
  Vec3 end;
  Vec3 along;
  double length = 0;
  double radius = 0;
  double peak_speed = 0;
  double bluntness = 2;  // the speed falls with this power of the distance from the axis
  double pressure = 0;   // at its end
  double gradient = 0;

  // The square of its distance in radii.
  double remoteness(const Vec3& point) const {
    const Vec3 away = point - end - along * std::clamp(dot(point - end, along), -length, 0.0);
    return dot(away, away) / (radius * radius);
  }
  lattice::PointValue at(const Vec3& point) const {
    const double off_axis = std::min(norm(cross(point - end, along)) / radius, 1.0);
    return {along * (peak_speed * (1 - std::pow(off_axis, bluntness))),
            pressure + gradient * std::clamp(dot(point - end, along), -length, 0.0)};
  }
};

lattice::PointValue flow_at(const std::vector<Stretch>& stretches, const Vec3& point) {
  std::pair<double, const Stretch*> nearest = {std::numeric_limits<double>::infinity(), nullptr};
  for (const Stretch& stretch : stretches) {
    nearest = std::min(nearest, {stretch.remoteness(point), &stretch});
  }
  return nearest.second == nullptr ? lattice::PointValue{{}, 0} : nearest.second->at(point);
}

}  // namespace

Start lumped_start(const Vessel& vessel) {
  const LumpedModel model(vessel);
  const geometry::CentreLines& lines = vessel.lines();
  std::vector<Stretch> stretches;
  for (int k = 0; k < std::ssize(lines.stations); ++k) {
    const geometry::Station& station = lines.stations[k];
    if (station.parent < 0 || norm(station.position - lines.stations[station.parent].position) == 0) {
      continue;
    }
    const Vec3 way = station.position - lines.stations[station.parent].position;
    const double speed = model.flow(k) / station.area;
    const double peak =
        peak_over_mean(std::abs(speed) * station.width / vessel.fluid().kinematic_viscosity());
    const double rise = model.pressure(k) - model.pressure(station.parent);
    stretches.push_back({station.position, unit(way), norm(way), std::sqrt(station.area / std::numbers::pi),
                         peak * speed, 2 / (peak - 1),
                         model.pressure(k) - model.pressure_at(vessel.main_inlet()), rise / norm(way)});
  }
  Start start = {std::bind_front(flow_at, std::move(stretches)), {{}, model.state()}};
  for (int k = 0; k < vessel.opening_count(); ++k) {
    start.terminals.outflows.push_back(model.outflow(k));
  }
  return start;
}

}  // namespace bruit::vessel
