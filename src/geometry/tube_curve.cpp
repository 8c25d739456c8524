#include "geometry/tube_curve.hpp"

#include <algorithm>
#include <cmath>

namespace bruit::geometry {
namespace {

template <class T>
T hermite(const T& a, const T& slope_a, const T& b, const T& slope_b, double length, double t) {
  const double blend = t * t * (3 - 2 * t);
  return a * (1 - blend) + b * blend + (slope_a * (1 - t) - slope_b * t) * (length * t * (1 - t));
}

// The direction at each point of the parabola through it and its neighbours.
std::vector<Vec3> tangents(const std::vector<Vec3>& points) {
  const std::size_t last = points.size() - 1;
  std::vector<Vec3> result(points.size(), unit(points[1] - points[0]));
  for (std::size_t k = 1; k < last; ++k) {
    const Vec3 before = points[k] - points[k - 1];
    const Vec3 after = points[k + 1] - points[k];
    result[k] = (unit(before) * norm(after) + unit(after) * norm(before)) / (norm(before) + norm(after));
  }
  if (last > 1) {
    result[0] = unit(points[1] - points[0]) * 2.0 - result[1];
    result[last] = unit(points[last] - points[last - 1]) * 2.0 - result[last - 1];
  }
  return result;
}

// The harmonic mean of the slopes on either side, or zero at an extreme (Fritsch and Butland 1984).
std::vector<double> radius_slopes(const Tube& tube) {
  const auto chord = [&](std::size_t k) {
    return (tube.radii[k + 1] - tube.radii[k]) / norm(tube.points[k + 1] - tube.points[k]);
  };
  std::vector<double> slopes = {chord(0)};
  for (std::size_t k = 1; k + 1 < tube.points.size(); ++k) {
    const double product = chord(k - 1) * chord(k);
    slopes.push_back(product > 0 ? 2 * product / (chord(k - 1) + chord(k)) : 0);
  }
  slopes.push_back(chord(tube.points.size() - 2));
  return slopes;
}

}  // namespace

std::vector<Ring> rings_along(const Tube& tube) {
  const std::vector<Vec3> directions = tangents(tube.points);
  const std::vector<double> slopes = radius_slopes(tube);
  std::vector<Ring> rings;
  for (std::size_t a = 0; a + 1 < tube.points.size(); ++a) {
    const std::size_t b = a + 1;
    const double length = norm(tube.points[b] - tube.points[a]);
    const double wanted = std::ceil(4 * length / std::min(tube.radii[a], tube.radii[b]));
    const int pieces =
        tube.smooth && tube.points.size() > 2 ? static_cast<int>(std::clamp(wanted, 4.0, 64.0)) : 1;
    for (int piece = 0; piece < pieces; ++piece) {
      const double t = static_cast<double>(piece) / pieces;
      rings.push_back({hermite(tube.points[a], directions[a], tube.points[b], directions[b], length, t),
                       hermite(tube.radii[a], slopes[a], tube.radii[b], slopes[b], length, t)});
    }
  }
  rings.push_back({tube.points.back(), tube.radii.back()});
  return rings;
}

}  // namespace bruit::geometry
