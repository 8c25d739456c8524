#include "report/cluster.hpp"

#include <numeric>
#include <unordered_map>

namespace bruit::report {
namespace {

// The side of a cube through which a direction points.
std::uint64_t facing(const Vec3& normal) {
  int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
  axis = std::abs(normal[axis]) > std::abs(normal.z) ? axis : 2;
  return 2 * axis + (normal[axis] > 0 ? 1 : 0);
}

}  // namespace

Clusters cluster(const std::vector<Vec3>& points, const std::vector<geometry::Triangle>& triangles,
                 std::size_t most_triangles) {
  most_triangles = std::max<std::size_t>(most_triangles, 1000);
  Clusters result = {std::vector<std::uint32_t>(points.size()), {}, {}};
  if (std::max(triangles.size(), points.size()) <= most_triangles) {
    std::iota(result.homes.begin(), result.homes.end(), 0);
    result.sizes.assign(points.size(), 1);
    result.triangles = triangles;
    return result;
  }

  std::vector<Vec3> normals(points.size());
  double area = 0;
  for (const geometry::Triangle& corners : triangles) {
    const Vec3 normal =
        cross(points[corners[1]] - points[corners[0]], points[corners[2]] - points[corners[0]]);
    area += norm(normal) / 2;
    for (const std::uint32_t corner : corners) {
      normals[corner] += normal;
    }
  }
  Bounds bounds;
  for (const Vec3& point : points) {
    bounds.add(point);
  }

  // A surface meets about 1.5 cells for each cell's face of its area, and has two triangles for each point.
  constexpr int bits = 20;
  double cell = std::max(std::sqrt(3.3 * area / static_cast<double>(most_triangles)),
                         2 * norm(bounds.size()) / (1 << bits));
  for (int attempt = 0; attempt < 60; ++attempt, cell *= 1.25) {
    std::unordered_map<std::uint64_t, std::uint32_t> numbers(most_triangles);
    result.sizes.clear();
    for (std::size_t k = 0; k < points.size(); ++k) {
      const Vec<std::uint64_t> at = ((points[k] - bounds.low) / cell).as<std::uint64_t>();
      const std::uint64_t key = ((facing(normals[k]) << bits | at.z) << bits | at.y) << bits | at.x;
      result.homes[k] = numbers.try_emplace(key, numbers.size()).first->second;
      result.sizes.resize(numbers.size());
      ++result.sizes[result.homes[k]];
    }
    result.triangles.clear();
    for (const auto& [a, b, c] : triangles) {
      const geometry::Triangle merged = {result.homes[a], result.homes[b], result.homes[c]};
      if (merged[0] != merged[1] && merged[1] != merged[2] && merged[2] != merged[0]) {
        result.triangles.push_back(merged);
      }
    }
    if (std::max(result.triangles.size(), result.sizes.size()) <= most_triangles) {
      break;
    }
  }
  return result;
}

}  // namespace bruit::report
