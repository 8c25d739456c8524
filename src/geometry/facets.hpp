// Measures of triangles. All work on differences of points, so distance from the origin costs no digits.
#pragma once

#include <algorithm>

#include "core/vec.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry {

inline Vec3 area_vector(const Mesh& mesh, const Triangle& t) {
  return cross(mesh.points[t[1]] - mesh.points[t[0]], mesh.points[t[2]] - mesh.points[t[0]]) / 2;
}

inline Vec3 centroid(const Mesh& mesh, const Triangle& t) {
  return (mesh.points[t[0]] + mesh.points[t[1]] + mesh.points[t[2]]) / 3;
}

// Zero for a triangle so thin that its direction is round-off.
inline Vec3 facet_normal(const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = cross(b - a, c - a);
  const double size = norm(normal);
  return size > 1e-5 * std::max(dot(b - a, b - a), dot(c - a, c - a)) ? normal / size : Vec3{};
}

inline Vec3 facet_normal(const Mesh& mesh, const Triangle& t) {
  return facet_normal(mesh.points[t[0]], mesh.points[t[1]], mesh.points[t[2]]);
}

inline Vec3 nearest_on_segment(const Vec3& a, const Vec3& b, const Vec3& point) {
  const double squared = dot(b - a, b - a);
  return squared > 0 ? a + (b - a) * std::clamp(dot(point - a, b - a) / squared, 0.0, 1.0) : a;
}

inline Vec3 nearest_on_triangle(const Mesh& mesh, const Triangle& triangle, const Vec3& point) {
  const Vec3 normal = facet_normal(mesh, triangle);
  Vec3 nearest = mesh.points[triangle[0]];
  bool over = normal != Vec3{};
  for (int corner = 0; corner < 3; ++corner) {
    const Vec3& a = mesh.points[triangle[corner]];
    const Vec3& b = mesh.points[triangle[(corner + 1) % 3]];
    over = over && dot(cross(b - a, point - a), normal) > 0;
    const Vec3 candidate = nearest_on_segment(a, b, point);
    nearest = norm(candidate - point) < norm(nearest - point) ? candidate : nearest;
  }
  return over ? point - normal * dot(point - nearest, normal) : nearest;
}

// The area and the centroid of some triangles.
struct AreaMoments {
  double area = 0;
  Vec3 projected;  // the sum of their area vectors
  Vec3 centre;

  void add(const Mesh& mesh, const Triangle& t) {
    const Vec3 vector = area_vector(mesh, t);
    area += norm(vector);
    projected += vector;
    centre += (centroid(mesh, t) - centre) * (area > 0 ? norm(vector) / area : 1);
  }

  // 1 for a plane, 0.5 for a hemisphere, 0 for a tube.
  double flatness() const { return area > 0 ? norm(projected) / area : 1; }
};

inline AreaMoments area_moments(const Mesh& mesh) {
  AreaMoments moments;
  for (const Triangle& t : mesh.triangles) {
    moments.add(mesh, t);
  }
  return moments;
}

// Of a closed mesh; negative when it is wound inwards.
inline double signed_volume(const Mesh& mesh) {
  double volume = 0;
  for (const Triangle& t : mesh.triangles) {
    volume += dot(mesh.points[t[0]] - mesh.points[0], area_vector(mesh, t)) / 3;
  }
  return volume;
}

}  // namespace bruit::geometry
