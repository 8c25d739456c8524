#include "models/vessel/findings/peak_speeds.hpp"

#include <cmath>
#include <numbers>

namespace bruit::vessel {
namespace {

// A jet may hug the wall, so a ring is read as well as the middle.
constexpr int points_per_station = 6;

std::vector<Vec3> points_across(const std::vector<geometry::Station>& stations) {
  std::vector<Vec3> points;
  for (const geometry::Station& station : stations) {
    const Vec3 along =
        station.length > 0 ? unit(station.position - stations[station.parent].position) : Vec3{0, 0, 1};
    const Vec3 across = perpendicular(along) * (0.3 * station.width);
    points.push_back(station.position);
    for (int k = 1; k < points_per_station; ++k) {
      const double angle = 2 * std::numbers::pi * k / (points_per_station - 1);
      points.push_back(station.position + across * std::cos(angle) + cross(along, across) * std::sin(angle));
    }
  }
  return points;
}

}  // namespace

PeakSpeeds::PeakSpeeds(const lattice::Flow& flow, const Vessel& vessel)
    : is_periodic_(vessel.period() > 0),
      schedule_(vessel.period(), flow),
      reader_(flow.at(points_across(vessel.lines().stations))),
      peaks_(vessel.lines().stations.size()) {}

std::int64_t PeakSpeeds::next_sample(std::int64_t step) const {
  return is_periodic_ ? schedule_.first_after(step) : never;
}

void PeakSpeeds::keep(parallel::Archive& archive) {
  const std::size_t stations = peaks_.size();
  archive.keep("peak_speeds", peaks_);
  peaks_.resize(stations);
}

std::vector<double> PeakSpeeds::read() const {
  std::vector<double> peaks = peaks_;
  const std::vector<lattice::PointValue> values = reader_.read();
  for (std::size_t k = 0; k < values.size(); ++k) {
    peaks[k / points_per_station] = std::fmax(peaks[k / points_per_station], norm(values[k].velocity));
  }
  return peaks;
}

}  // namespace bruit::vessel
