#include "models/box/inlet_profile.hpp"

#include <cmath>
#include <limits>

namespace bruit::box {

InletProfile::InletProfile(const geometry::Grid& grid, const Vec3& size, int side,
                           const std::vector<Stop>& stops)
    : grid_(grid), size_(size), axis_(side / 2) {
  for (const Stop& stop : stops) {
    stops_[key_of(stop.place, stop.towards)] = stop.fraction;
  }
}

InletProfile::Key InletProfile::key_of(const Int3& place, int towards) const {
  const int along = towards / 2;
  return {towards, place[3 - along - axis_],
          towards % 2 == 1 ? place[along] : grid_.size[along] - 1 - place[along]};
}

double InletProfile::distance_to_wall(const Int3& place, int towards) const {
  const Key key = key_of(place, towards);
  // The second try goes round a periodic side.
  for (const int start : {key[2], key[2] - grid_.size[towards / 2]}) {
    if (const auto stop = stops_.lower_bound({towards, key[1], start});
        stop != stops_.end() && stop->first < Key{towards, key[1] + 1, 0}) {
      return stop->first[2] - start + stop->second;
    }
  }
  return std::numeric_limits<double>::infinity();
}

// Between straight walls, a parabola along each axis. In a lumen, their harmonic mean, exact for an ellipse.
double InletProfile::at(const Int3& place) const {
  double product = 1;
  double inverse_sum = 0;
  bool is_curved = false;
  for (const int along : {(axis_ + 1) % 3, (axis_ + 2) % 3}) {
    const double before = distance_to_wall(place, 2 * along);
    const double after = distance_to_wall(place, 2 * along + 1);
    if (std::isfinite(before + after)) {
      product *= before * after;
      inverse_sum += 1 / (before * after);
      is_curved = is_curved || std::abs((before + after) * grid_.spacing / size_[along] - 1) > 1e-6;
    }
  }
  return is_curved ? 1 / inverse_sum : product;
}

}  // namespace bruit::box
