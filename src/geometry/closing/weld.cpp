#include "geometry/closing/weld.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "geometry/closing/edges.hpp"
#include "geometry/closing/facets.hpp"
#include "geometry/closing/places.hpp"

namespace bruit::geometry::closing {
namespace {

void renumber(Mesh& mesh, const std::vector<std::uint32_t>& index) {
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& point : triangle) {
      point = index[point];
    }
  }
}

void merge_equal_points(Mesh& mesh) {
  std::vector<bool> used(mesh.points.size(), false);
  std::vector<std::tuple<double, double, double, std::uint32_t>> sorted;
  sorted.reserve(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t i : triangle) {
      if (!used[i]) {
        used[i] = true;
        sorted.emplace_back(mesh.points[i].x, mesh.points[i].y, mesh.points[i].z, i);
      }
    }
  }
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::uint32_t> index(mesh.points.size());
  std::vector<Vec3> points;
  for (const auto& [x, y, z, i] : sorted) {
    if (points.empty() || points.back() != Vec3{x, y, z}) {
      points.push_back({x, y, z});
    }
    index[i] = points.size() - 1;
  }
  mesh.points = std::move(points);
  renumber(mesh, index);
}

// How far each point may be from a copy of itself. Along an open edge that is the error of six printed
// digits, and elsewhere that of single precision. It stays well short of the point's own neighbours.
std::vector<double> reaches(const Mesh& mesh) {
  Bounds bounds;
  for (const Vec3& point : mesh.points) {
    bounds.add(point);
  }
  const double size = norm(bounds.size());
  const double magnitude = std::max({size, norm(bounds.low), norm(bounds.high)});
  const double tight = std::min(2e-7 * magnitude, 1e-5 * size);
  const double loose = std::max(1e-5 * magnitude, 1e-4 * size);

  const std::vector<HalfEdge> twins = find_twins(mesh);
  std::vector<double> reach(mesh.points.size(), tight);
  for (HalfEdge edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge] == open_edge) {
      reach[tail(mesh, edge)] = loose;
      reach[head(mesh, edge)] = loose;
    }
  }
  for (HalfEdge edge = 0; edge < twins.size(); ++edge) {
    const double length = norm(mesh.points[head(mesh, edge)] - mesh.points[tail(mesh, edge)]);
    if (length > 2e-7 * size) {
      for (const std::uint32_t point : {tail(mesh, edge), head(mesh, edge)}) {
        reach[point] = std::min(reach[point], 0.1 * length);
      }
    }
  }
  return reach;
}

void merge_close_points(Mesh& mesh) {
  const std::vector<double> reach = reaches(mesh);

  // The sweep runs askew because whole rings and caps share a coordinate along the axes.
  const Vec3 askew = unit({0.5377, 0.6893, 0.4855});
  std::vector<std::pair<double, std::uint32_t>> sweep;
  sweep.reserve(mesh.points.size());
  for (std::uint32_t i = 0; i < mesh.points.size(); ++i) {
    sweep.emplace_back(dot(mesh.points[i] - mesh.points[0], askew), i);
  }
  std::sort(sweep.begin(), sweep.end());

  std::vector<std::uint32_t> index(mesh.points.size());
  std::iota(index.begin(), index.end(), 0);
  for (auto a = sweep.begin(); a != sweep.end(); ++a) {
    const std::uint32_t i = a->second;
    for (auto b = a + 1; b != sweep.end() && b->first - a->first <= reach[i]; ++b) {
      const std::uint32_t j = b->second;
      if (index[j] == j && norm(mesh.points[i] - mesh.points[j]) <= std::min(reach[i], reach[j])) {
        index[j] = index[i];
      }
    }
  }
  renumber(mesh, index);
}

// A triangle that is in two faces stays with the smaller: a cap's own file outranks the whole exterior.
void drop_spare_triangles(Mesh& mesh, std::vector<std::string>& warnings) {
  std::vector<std::uint32_t> face_size(*std::max_element(mesh.labels.begin(), mesh.labels.end()) + 1, 0);
  for (const int label : mesh.labels) {
    ++face_size[label];
  }
  std::vector<std::tuple<Triangle, std::uint32_t, int>> sorted;
  sorted.reserve(mesh.triangles.size());
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    std::sort(mesh.triangles[t].begin(), mesh.triangles[t].end());
    sorted.emplace_back(mesh.triangles[t], face_size[mesh.labels[t]], mesh.labels[t]);
  }
  std::sort(sorted.begin(), sorted.end());

  mesh.triangles.clear();
  mesh.labels.clear();
  std::vector<Vec3> spare;
  for (const auto& [triangle, size, label] : sorted) {
    const bool collapsed = triangle[0] == triangle[1] || triangle[1] == triangle[2];
    const bool repeated = !mesh.triangles.empty() && mesh.triangles.back() == triangle;
    if (!collapsed && !repeated) {
      mesh.triangles.push_back(triangle);
      mesh.labels.push_back(label);
    } else if (collapsed || mesh.labels.back() == label) {
      spare.push_back(centroid(mesh, triangle));
    }
  }
  if (!spare.empty()) {
    warnings.push_back(fmt::format("Dropped {}.", counted_places("degenerate or duplicate triangle", spare)));
  }
}

}  // namespace

Mesh weld(Mesh mesh, std::vector<std::string>& warnings) {
  merge_equal_points(mesh);
  merge_close_points(mesh);
  drop_spare_triangles(mesh, warnings);
  return mesh;
}

}  // namespace bruit::geometry::closing
