#include "geometry/wall/wall_mesh.hpp"

#include <map>
#include <numeric>

#include "geometry/facets.hpp"

namespace bruit::geometry {

// Both triangles at a long edge come to split it, so the mesh stays joined wherever the limit is even. Only a
// triangle's longest edge is ever split, since any other choice may go on for ever where the limit changes.
SplitMesh split_long_edges(const Mesh& whole, const std::function<double(const Vec3&)>& longest) {
  Mesh mesh = whole;
  std::vector<std::uint32_t> parents(whole.triangles.size());
  std::iota(parents.begin(), parents.end(), 0);
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
  for (std::size_t k = 0; k < mesh.triangles.size();) {
    const Triangle triangle = mesh.triangles[k];
    const auto length = [&](int edge) {
      return norm(mesh.points[triangle[(edge + 1) % 3]] - mesh.points[triangle[edge]]);
    };
    const int edge = std::max({0, 1, 2}, [&](int a, int b) { return length(a) < length(b); });
    const std::uint32_t from = triangle[edge];
    const std::uint32_t to = triangle[(edge + 1) % 3];
    if (length(edge) <= longest((mesh.points[from] + mesh.points[to]) / 2)) {
      ++k;
      continue;
    }
    const auto [middle, is_new] = middles.try_emplace(std::minmax(from, to), mesh.points.size());
    if (is_new) {
      mesh.points.push_back((mesh.points[from] + mesh.points[to]) / 2);
    }
    mesh.triangles[k] = {from, middle->second, triangle[(edge + 2) % 3]};
    mesh.triangles.push_back({middle->second, to, triangle[(edge + 2) % 3]});
    parents.push_back(parents[k]);
  }
  mesh.labels.assign(mesh.triangles.size(), wall_patch);
  return {std::move(mesh), std::move(parents)};
}

Mesh wall_of(const Mesh& closed) {
  Mesh wall;
  std::vector<bool> is_used(closed.points.size());
  double area = 0;
  for (std::size_t k = 0; k < closed.triangles.size(); ++k) {
    if (closed.labels[k] == wall_patch) {
      area += norm(area_vector(closed, wall.triangles.emplace_back(closed.triangles[k])));
      for (const std::uint32_t corner : closed.triangles[k]) {
        is_used[corner] = true;
      }
    }
  }
  std::vector<std::uint32_t> numbers(closed.points.size());
  for (std::size_t point = 0; point < closed.points.size(); ++point) {
    if (is_used[point]) {
      numbers[point] = wall.points.size();
      wall.points.push_back(closed.points[point]);
    }
  }
  for (Triangle& triangle : wall.triangles) {
    triangle = {numbers[triangle[0]], numbers[triangle[1]], numbers[triangle[2]]};
  }
  return split_long_edges(wall, [&](const Vec3&) { return std::sqrt(area / 500); }).mesh;
}

std::vector<PointShare> shares_of_points(const Mesh& whole, const SplitMesh& split) {
  const std::vector<double> areas = point_areas(whole);
  std::vector<PointShare> shares;
  for (std::size_t k = 0; k < split.parents.size(); ++k) {
    const Triangle& parent = whole.triangles[split.parents[k]];
    const double parent_area = norm(area_vector(whole, parent));
    const double third = norm(area_vector(split.mesh, split.mesh.triangles[k])) / 3;
    for (const std::uint32_t point : split.mesh.triangles[k]) {
      for (int corner = 0; corner < 3 && parent_area > 0; ++corner) {
        // The split mesh starts with the points of the whole one.
        const double opposite =
            norm(area_vector(split.mesh, {point, parent[(corner + 1) % 3], parent[(corner + 2) % 3]}));
        if (opposite > 1e-9 * parent_area) {
          shares.push_back({parent[corner], point, opposite / parent_area * third / areas[parent[corner]]});
        }
      }
    }
  }
  for (std::uint32_t point = 0; point < areas.size(); ++point) {
    if (areas[point] == 0) {
      shares.push_back({point, point, 1});
    }
  }
  return shares;
}

std::vector<double> point_areas(const Mesh& mesh) {
  std::vector<double> areas(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) {
      areas[corner] += norm(area_vector(mesh, triangle)) / 3;
    }
  }
  return areas;
}

std::vector<Vec3> point_normals(const Mesh& mesh) {
  std::vector<Vec3> normals(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) {
      normals[corner] += area_vector(mesh, triangle);
    }
  }
  for (Vec3& normal : normals) {
    normal = norm(normal) > 0 ? unit(normal) : normal;
  }
  return normals;
}

}  // namespace bruit::geometry
