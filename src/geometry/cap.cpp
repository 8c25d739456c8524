#include "geometry/cap.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "geometry/facets.hpp"

namespace bruit::geometry {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

using Loops = std::vector<std::vector<Vec3>>;

double distance_to(const Loops& loops, const Vec3& point) {
  double nearest = infinity;
  for (const std::vector<Vec3>& loop : loops) {
    Vec3 a = loop.back();
    for (const Vec3& b : loop) {
      const Vec3 gap = point - nearest_on_segment(a, b, point);
      nearest = std::min(nearest, dot(gap, gap));
      a = b;
    }
  }
  return std::sqrt(nearest);
}

// Calls visit(s) for each place point + s * direction where the line meets a loop.
template <class Visit>
void for_each_meeting(const Loops& loops, const Vec3& point, const Vec3& direction, Visit visit) {
  for (const std::vector<Vec3>& loop : loops) {
    Vec3 a = loop.back() - point;
    for (const Vec3& corner : loop) {
      const Vec3 b = corner - point;
      const double side_a = cross(direction, a).z;
      const double side_b = cross(direction, b).z;
      if ((side_a > 0) != (side_b > 0)) {
        visit(dot(a + (b - a) * (side_a / (side_a - side_b)), direction));
      }
      a = b;
    }
  }
}

bool encloses(const Loops& loops, const Vec3& point) {
  bool inside = false;
  for_each_meeting(loops, point, {1, 0, 0}, [&](double s) { inside = inside != (s > 0); });
  return inside;
}

}  // namespace

Opening section_within(std::vector<Vec3> rim, const Vec3& normal) {
  Opening section{"", {}, normal, 0, {}};
  for (std::size_t i = 1; i + 1 < rim.size(); ++i) {
    const double area = dot(cross(rim[i] - rim[0], rim[i + 1] - rim[0]), normal) / 2;
    section.area += area;
    section.centre += (rim[i] - rim[0] + rim[i + 1] - rim[0]) * (area / 3);
  }
  section.centre = section.area != 0 ? rim[0] + section.centre / section.area : rim[0];
  section.rim = std::move(rim);
  return section;
}

Cap::Cap(const Opening& opening)
    : centre_(opening.centre),
      normal_(opening.normal),
      across_(perpendicular(opening.normal)),
      radius_(opening.free_radius()),
      loops_(opening.holes) {
  for (const Vec3& point : opening.rim) {
    raggedness_ = std::max(raggedness_, std::abs(depth(point)));
  }
  loops_.insert(loops_.begin(), opening.rim);
  for (std::vector<Vec3>& loop : loops_) {
    std::ranges::transform(loop, loop.begin(), [&](const Vec3& point) { return flattened(point); });
  }
  clear_radius_ = encloses(loops_, {}) ? distance_to(loops_, {}) : 0;
}

Vec3 Cap::flattened(const Vec3& point) const {
  return {dot(point - centre_, across_), dot(point - centre_, cross(normal_, across_)), 0};
}

bool Cap::covers(const Vec3& point, double margin) const {
  const Vec3 flat = flattened(point);
  return norm(flat) < clear_radius_ || encloses(loops_, flat) || distance_to(loops_, flat) < margin;
}

Bounds Cap::prism(double from, double to, double margin) const {
  Bounds bounds;
  for (const Vec3& flat : loops_[0]) {
    const Vec3 point = centre_ + across_ * flat.x + cross(normal_, across_) * flat.y;
    bounds.add(point + normal_ * from);
    bounds.add(point + normal_ * to);
  }
  return bounds.widened(margin);
}

double Cap::laminar_flow() const {
  constexpr int rows = 48;
  Bounds bounds;
  for (const Vec3& corner : loops_[0]) {
    bounds.add(corner);
  }
  const Vec3 cell = bounds.size() / rows;
  double sum = 0;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < rows; ++column) {
      sum += laminar_speed_at(bounds.low + Vec3{(column + 0.5) * cell.x, (row + 0.5) * cell.y, 0});
    }
  }
  return sum * cell.x * cell.y;
}

double Cap::laminar_speed_at(const Vec3& flat) const {
  constexpr int chords = 24;
  if (!encloses(loops_, flat)) {
    return 0;
  }
  double sum = 0;
  for (int chord = 0; chord < chords; ++chord) {
    const double angle = std::numbers::pi * (chord + 0.5) / chords;
    double ahead = infinity;
    double behind = infinity;
    for_each_meeting(loops_, flat, {std::cos(angle), std::sin(angle), 0}, [&](double s) {
      double& side = s > 0 ? ahead : behind;
      side = std::min(side, std::abs(s));
    });
    // On the rim itself one part has no length, and the other may not be found at all.
    if (std::min(ahead, behind) == 0 || std::max(ahead, behind) == infinity) {
      return 0;
    }
    sum += 1 / (ahead * behind);
  }
  return chords / (sum * radius_ * radius_);
}

}  // namespace bruit::geometry
