#include "geometry/tube_field.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace bruit::geometry {
namespace {

using Piece = TubeField::Piece;

// A point seen from one piece.
struct Bearing {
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

Bearing bearing(const Piece& piece, const Vec3& point) {
  const double t = fraction_along(piece, point);
  const Vec3 foot = piece.start.centre + (piece.end.centre - piece.start.centre) * std::clamp(t, 0.0, 1.0);
  return {norm(point - foot), radius_at(piece, t),
          t < 0    ? piece.start_patch
          : t >= 1 ? piece.end_patch
                   : wall_patch};
}

}  // namespace

// Calls visit(pieces, bearing) for each tube, with the bearing from its nearest piece.
template <class Visit>
void TubeField::for_each_nearest(const Vec3& point, Visit visit) const {
  for (auto first = pieces_.begin(); first != pieces_.end();) {
    Bearing nearest;
    auto piece = first;
    for (; piece != pieces_.end() && piece->tube == first->tube; ++piece) {
      if (const Bearing candidate = bearing(*piece, point); candidate.distance < nearest.distance) {
        nearest = candidate;
      }
    }
    visit(std::span<const Piece>(first, piece), nearest);
    first = piece;
  }
}

bool TubeField::inside(const Vec3& point) const {
  bool found = false;
  for_each_nearest(point, [&](std::span<const Piece>, const Bearing& nearest) {
    found = found || (nearest.distance < nearest.radius && nearest.beyond == wall_patch);
  });
  return found;
}

int TubeField::patch(const Vec3& point) const {
  int found = wall_patch;
  for_each_nearest(point, [&](std::span<const Piece>, const Bearing& nearest) {
    if (nearest.distance < nearest.radius) {
      found = nearest.beyond;
    }
  });
  return found;
}

TubeField TubeField::near(const Vec3& centre, double radius) const {
  std::vector<Piece> kept;
  bool swallowed = false;
  for_each_nearest(centre, [&](std::span<const Piece> pieces, const Bearing& nearest) {
    const std::size_t before = kept.size();
    double smallest = std::numeric_limits<double>::infinity();
    double largest = 0;
    for (const Piece& piece : pieces) {
      if (bearing(piece, centre).distance > nearest.distance + 2 * radius) {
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
