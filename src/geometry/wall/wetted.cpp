// Each triangle is parted by the planes of those that cross it. Every part is then wholly wet or wholly dry.
#include "geometry/wall/wetted.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "geometry/facets.hpp"
#include "geometry/triangle_tree.hpp"

namespace bruit::geometry {
namespace {

using Polygon = std::vector<Vec3>;  // flat and convex

Polygon polygon_of(const Mesh& mesh, const Triangle& triangle) {
  return {mesh.points[triangle[0]], mesh.points[triangle[1]], mesh.points[triangle[2]]};
}

// Its parts behind the plane and in front of it. Corners within `margin` of the plane belong to both.
std::array<Polygon, 2> parted(const Polygon& polygon, const Vec3& point, const Vec3& normal, double margin) {
  std::array<Polygon, 2> parts;
  Vec3 last = polygon.back();
  for (const Vec3& corner : polygon) {
    const double before = dot(last - point, normal);
    const double height = dot(corner - point, normal);
    for (int side = 0; side < 2; ++side) {
      if (std::min(before, height) < -margin && std::max(before, height) > margin) {
        parts[side].push_back(last + (corner - last) * (before / (before - height)));
      }
      if ((side == 0 ? -height : height) >= -margin) {
        parts[side].push_back(corner);
      }
    }
    last = corner;
  }
  return parts;
}

class WetParts {
 public:
  explicit WetParts(const Mesh& closed) : mesh_(closed), tree_(closed) {}

  std::vector<Polygon> of(std::uint32_t index) const {
    const Triangle& triangle = mesh_.triangles[index];
    const Vec3 area = area_vector(mesh_, triangle);
    if (area == Vec3{}) {
      return {};
    }
    const Polygon whole = polygon_of(mesh_, triangle);
    const Vec3 normal = unit(area);
    const Bounds box = bounds_of(mesh_, triangle);
    const double margin = 1e-6 * norm(box.size());
    std::vector<Cutter> cutters;
    for (const std::uint32_t t : tree_.near(box.widened(margin))) {
      const Triangle& other = mesh_.triangles[t];
      // Where it meets this triangle's plane.
      Cutter cutter = {mesh_.points[other[0]], facet_normal(mesh_, other), {}};
      const Polygon behind = parted(polygon_of(mesh_, other), whole[0], normal, margin)[0];
      for (const Vec3& corner : behind) {
        if (dot(corner - whole[0], normal) >= -margin) {
          cutter.reach.add(Bounds{corner, corner}.widened(margin));
        }
      }
      if (std::ranges::find_first_of(other, triangle) == other.end()) {
        cutters.push_back(cutter);
      }
    }
    std::vector<Polygon> parts;
    divide(whole, std::move(cutters), margin, parts);
    std::erase_if(parts, [&](const Polygon& part) { return !is_wet(part, index, normal, margin); });
    return parts;
  }

 private:
  struct Cutter {
    Vec3 point;
    Vec3 normal;
    Bounds reach;
  };

  // Where surfaces coincide, the first triangle stands for all.
  bool is_wet(const Polygon& part, std::uint32_t triangle, const Vec3& normal, double margin) const {
    const Vec3 centre = std::reduce(part.begin(), part.end()) / static_cast<double>(part.size());
    int winding = 0;
    for (const auto& hit : tree_.hits(centre - normal * margin, unit(normal + TriangleTree::askew / 2))) {
      if (hit.leaves && hit.distance < 3 * margin && hit.triangle < triangle) {
        return false;
      }
      winding += hit.leaves ? 1 : -1;
    }
    return winding == 1;
  }

  static void divide(const Polygon& polygon, std::vector<Cutter> cutters, double margin,
                     std::vector<Polygon>& parts) {
    Bounds box;
    for (const Vec3& corner : polygon) {
      box.add(corner);
    }
    std::erase_if(cutters, [&](const Cutter& cutter) {
      const auto passes = [&](double side) {
        return std::ranges::any_of(polygon, [&](const Vec3& corner) {
          return side * dot(corner - cutter.point, cutter.normal) > margin;
        });
      };
      return !box.meets(cutter.reach) || !passes(1) || !passes(-1);
    });
    if (cutters.empty()) {
      parts.push_back(polygon);
      return;
    }
    const Cutter& cutter = cutters[cutters.size() / 2];
    for (const Polygon& part : parted(polygon, cutter.point, cutter.normal, margin)) {
      divide(part, cutters, margin, parts);
    }
  }

  const Mesh& mesh_;
  TriangleTree tree_;
};

}  // namespace

Mesh wetted(const Mesh& closed) {
  const WetParts wet_parts(closed);
  std::vector<std::vector<Polygon>> parts(closed.triangles.size());
#pragma omp parallel for schedule(dynamic, 64)
  for (std::size_t t = 0; t < parts.size(); ++t) {
    parts[t] = wet_parts.of(t);
  }
  Mesh wet;
  std::map<std::array<double, 3>, std::uint32_t> numbers;
  const auto number = [&](const Vec3& point) {
    const auto [entry, is_new] = numbers.try_emplace({point.x, point.y, point.z}, wet.points.size());
    if (is_new) {
      wet.points.push_back(point);
    }
    return entry->second;
  };
  for (std::size_t t = 0; t < parts.size(); ++t) {
    for (const Polygon& polygon : parts[t]) {
      for (std::size_t k = 2; k < polygon.size(); ++k) {
        wet.triangles.push_back({number(polygon[0]), number(polygon[k - 1]), number(polygon[k])});
        wet.labels.push_back(closed.labels[t]);
      }
    }
  }
  return wet;
}

}  // namespace bruit::geometry
