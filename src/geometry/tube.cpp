#include "geometry/tube.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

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

using Piece = TubeField::Piece;

// A point seen from one piece.
struct AxisDistance {
  double distance = std::numeric_limits<double>::infinity();
  double radius = 0;
  int beyond = wall_patch;
};

double fraction_along(const Piece& piece, const Vec3& point) {
  const Vec3 axis = piece.end.centre - piece.start.centre;
  return dot(point - piece.start.centre, axis) / dot(axis, axis);
}

double radius_at(const Piece& piece, double fraction) {
  return piece.start.radius + (piece.end.radius - piece.start.radius) * std::clamp(fraction, 0.0, 1.0);
}

AxisDistance axis_distance(const Piece& piece, const Vec3& point) {
  const double t = fraction_along(piece, point);
  const Vec3 foot = piece.start.centre + (piece.end.centre - piece.start.centre) * std::clamp(t, 0.0, 1.0);
  return {norm(point - foot), radius_at(piece, t),
          t < 0    ? piece.start_patch
          : t >= 1 ? piece.end_patch
                   : wall_patch};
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

// Calls visit(pieces, distance) for each tube, with the distance from its nearest piece.
template <class Visit>
void TubeField::for_each_nearest(const Vec3& point, Visit visit) const {
  for (auto first = pieces_.begin(); first != pieces_.end();) {
    AxisDistance nearest;
    auto piece = first;
    for (; piece != pieces_.end() && piece->tube == first->tube; ++piece) {
      if (const AxisDistance candidate = axis_distance(*piece, point);
          candidate.distance < nearest.distance) {
        nearest = candidate;
      }
    }
    visit(std::span<const Piece>(first, piece), nearest);
    first = piece;
  }
}

bool TubeField::inside(const Vec3& point) const {
  bool found = false;
  for_each_nearest(point, [&](std::span<const Piece>, const AxisDistance& nearest) {
    found = found || (nearest.distance < nearest.radius && nearest.beyond == wall_patch);
  });
  return found;
}

int TubeField::patch(const Vec3& point) const {
  int found = wall_patch;
  for_each_nearest(point, [&](std::span<const Piece>, const AxisDistance& nearest) {
    if (nearest.distance < nearest.radius) {
      found = nearest.beyond;
    }
  });
  return found;
}

TubeField TubeField::near(const Vec3& centre, double radius) const {
  std::vector<Piece> kept;
  bool swallowed = false;
  for_each_nearest(centre, [&](std::span<const Piece> pieces, const AxisDistance& nearest) {
    const std::size_t before = kept.size();
    double smallest = std::numeric_limits<double>::infinity();
    double largest = 0;
    for (const Piece& piece : pieces) {
      if (axis_distance(piece, centre).distance > nearest.distance + 2 * radius) {
        continue;
      }
      kept.push_back(piece);
      const double t = fraction_along(piece, centre);
      const double reach = radius / norm(piece.end.centre - piece.start.centre);
      const auto [low, high] = std::minmax({radius_at(piece, t - reach), radius_at(piece, t + reach)});
      const bool at_cap = (piece.start_patch != wall_patch && t - reach < 0) ||
                          (piece.end_patch != wall_patch && t + reach >= 1);
      smallest = std::min(smallest, at_cap ? 0 : low);
      largest = std::max(largest, high);
    }
    swallowed = swallowed || nearest.distance + radius < smallest;
    if (nearest.distance - radius > largest) {
      kept.resize(before);
    }
  });
  return TubeField(swallowed ? std::vector<Piece>() : std::move(kept));
}

}  // namespace bruit::geometry
