#include "surface/cutting/cross_sections.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <utility>

#include "geometry/cap.hpp"
#include "geometry/facets.hpp"

namespace bruit::surface {
namespace {

// Spread evenly over half a sphere.
Vec3 direction(int k, int count) {
  const double z = (k + 0.5) / count;
  const double angle = 2 * std::numbers::pi * std::numbers::phi * k;
  return Vec3{std::cos(angle), std::sin(angle), 0} * std::sqrt(1 - z * z) + Vec3{0, 0, z};
}

}  // namespace

CrossSections::CrossSections(const Mesh& mesh) : mesh_(mesh), loops_(mesh) {
  balls_.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    Ball& ball = balls_.emplace_back(Ball{centroid(mesh, triangle)});
    for (const std::uint32_t corner : triangle) {
      bounds_.add(mesh.points[corner]);
      ball.radius = std::max(ball.radius, norm(mesh.points[corner] - ball.centre));
    }
  }
}

CrossSections::Nearest CrossSections::nearest_boundary(const Vec3& point) const {
  Nearest best{{}, HUGE_VAL, 0};
  // The first pass finds a bound that spares most of the work of the second.
  for (const std::uint32_t stride : {257, 1}) {
    for (std::uint32_t t = 0; t < balls_.size(); t += stride) {
      const Vec3 offset = balls_[t].centre - point;
      const double reach = best.distance + balls_[t].radius;
      if (dot(offset, offset) < reach * reach) {
        const Vec3 found = nearest_on_triangle(mesh_, mesh_.triangles[t], point);
        best = norm(found - point) < best.distance ? Nearest{found, norm(found - point), t} : best;
      }
    }
  }
  return best;
}

// Moves away from the wall for as long as that gains room.
Vec3 CrossSections::middle_beside(const Vec3& point) const {
  const Nearest wall = nearest_boundary(point);
  const Vec3 outwards = area_vector(mesh_, mesh_.triangles[wall.triangle]);
  const double small = 0.05 * norm(outwards) / balls_[wall.triangle].radius;
  const bool within = wall.distance > small && dot(point - wall.point, outwards) < 0;
  const Vec3 inwards = unit(within ? point - wall.point : -outwards);
  Vec3 middle = within ? point : wall.point;
  double most_room = within ? wall.distance : 0;
  double depth = 1.25 * std::max(most_room, small);
  while (depth > 0 && depth < norm(bounds_.size())) {
    const Vec3 trial = wall.point + inwards * depth;
    const double room = nearest_boundary(trial).distance;
    if (!(room > most_room + 0.05 * depth)) {
      break;
    }
    middle = trial;
    most_room = room;
    depth *= 1.25;
  }
  return middle;
}

bool CrossSections::meets_a_cap(const Loop& loop) const {
  return std::ranges::any_of(loop.edges, [&](HalfEdge edge) { return mesh_.labels[edge / 3] != wall_patch; });
}

std::optional<Loop> CrossSections::around(const Plane& plane,
                                          const std::vector<std::uint32_t>& nearby) const {
  std::optional<HalfEdge> nearest;
  double distance = HUGE_VAL;
  for (const std::uint32_t t : nearby) {
    if (const std::optional<HalfEdge> edge = loops_.descent(plane, t)) {
      const double gap = norm(loops_.meeting(plane, *edge) - plane.point);
      nearest = gap < distance ? edge : nearest;
      distance = std::min(distance, gap);
    }
  }
  std::optional<Loop> loop = nearest ? loops_.follow(plane, *nearest) : std::nullopt;
  // An obstacle may be nearer than the wall.
  if (loop && loop->section.area < 0) {
    std::set<std::uint32_t> rest(nearby.begin(), nearby.end());
    for (const HalfEdge edge : loop->edges) {
      rest.erase(edge / 3);
    }
    return around(plane, {rest.begin(), rest.end()});
  }
  const bool fits = loop && loop->section.area > 0 && !meets_a_cap(*loop) &&
                    geometry::Cap(loop->section).covers(plane.point);
  return fits ? std::move(loop) : std::nullopt;
}

std::vector<std::uint32_t> CrossSections::triangles_near(const Vec3& point, double reach) const {
  std::vector<std::uint32_t> nearby;
  for (std::uint32_t t = 0; t < balls_.size(); ++t) {
    const Vec3 offset = balls_[t].centre - point;
    if (dot(offset, offset) < (reach + balls_[t].radius) * (reach + balls_[t].radius)) {
      nearby.push_back(t);
    }
  }
  return nearby;
}

std::optional<Loop> CrossSections::section_in(const Plane& plane, double reach) const {
  return around(plane, triangles_near(plane.point, reach));
}

std::optional<Loop> CrossSections::smallest_through(const Vec3& point) const {
  const std::vector<std::uint32_t> nearby = triangles_near(point, 1.5 * nearest_boundary(point).distance);
  std::optional<Loop> best;
  const auto improves = [&](const Vec3& normal) {
    std::optional<Loop> loop = around({point, unit(normal)}, nearby);
    const bool smaller = loop && (!best || loop->section.area < best->section.area * (1 - 1e-9));
    if (smaller) {
      best = std::move(loop);
    }
    return smaller;
  };
  constexpr int directions = 100;
  for (int k = 0; k < directions; ++k) {
    improves(direction(k, directions));
  }
  for (double step = 0.15; best && step > 1e-3;) {
    const Vec3 normal = best->plane.normal;
    const Vec3 u = perpendicular(normal) * step;
    const Vec3 v = cross(normal, u);
    if (!improves(normal + u) && !improves(normal - u) && !improves(normal + v) && !improves(normal - v)) {
      step /= 2;
    }
  }
  return best;
}

}  // namespace bruit::surface
