#include "surface/closing/terraces.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>
#include <unordered_set>

namespace bruit::surface {
namespace {

// Of a triangle's corners behind the rim's plane, least first.
std::array<double, 3> corner_depths(const Mesh& mesh, std::size_t triangle, const Rim& rim) {
  std::array<double, 3> depths{};
  for (int corner = 0; corner < 3; ++corner) {
    depths[corner] = dot(rim.centre - mesh.points[mesh.triangles[triangle][corner]], rim.normal);
  }
  std::ranges::sort(depths);
  return depths;
}

// A voxel's size along the rim's normal, which the taller triangles span.
double step_height(const Mesh& mesh, const Rim& rim) {
  std::vector<double> heights;
  for (std::size_t t = 0; t < mesh.triangles.size(); t += 1 + mesh.triangles.size() / 500) {
    const auto [low, middle, high] = corner_depths(mesh, t, rim);
    heights.push_back(high - low);
  }
  const auto tall = heights.begin() + std::ssize(heights) * 4 / 5;
  std::nth_element(heights.begin(), tall, heights.end());
  return *tall;
}

// The cap and the wall down to the depth. It is empty if that wall spreads far, stops short, or rises in
// front of the cap.
std::vector<std::uint32_t> band_behind(const CapPatch& cap, const Mesh& mesh,
                                       const std::vector<HalfEdge>& twins, double depth, double step) {
  std::vector<std::uint32_t> band = cap.triangles;
  std::unordered_set<std::uint32_t> seen(band.begin(), band.end());
  double room = 6 * (cap.rim.perimeter + step) * (depth + step);
  flood(twins, band, [&](HalfEdge, HalfEdge to) {
    const double least = corner_depths(mesh, to / 3, cap.rim)[0];
    if (room < 0 || least >= depth || !seen.insert(to / 3).second) {
      return false;
    }
    room = least < -step ? -1 : room - norm(area_vector(mesh, mesh.triangles[to / 3]));
    return true;
  });
  // A voxel that hangs on by its edges has no wall that deep.
  const auto is_deep = [&](std::uint32_t t) { return corner_depths(mesh, t, cap.rim)[2] > 0.9 * depth; };
  return room < 0 || std::ranges::none_of(band, is_deep) ? std::vector<std::uint32_t>{} : band;
}

// A section is the shadow of the surface in front of it. Unlike a loop, that needs no walk over the edges at
// which voxels touch.
double section_behind(const std::vector<std::uint32_t>& band, const Mesh& mesh, const Rim& rim,
                      double depth) {
  double area = 0;
  for (const std::uint32_t t : band) {
    const auto [a, b, c] = corner_depths(mesh, t, rim);
    const double share = depth <= a   ? 0
                         : depth >= c ? 1
                         : depth < b  ? (depth - a) * (depth - a) / ((b - a) * (c - a))
                                      : 1 - (c - depth) * (c - depth) / ((c - a) * (c - b));
    area += share * dot(area_vector(mesh, mesh.triangles[t]), rim.normal);
  }
  return area;
}

// Whether the wall is many small triangles that face only a few ways.
bool is_on_a_lattice(const Mesh& mesh) {
  std::set<std::array<long, 3>> directions;
  Bounds bounds;
  double longest = 0;
  for (std::size_t t = 0; t < mesh.triangles.size() && directions.size() < 150; ++t) {
    if (mesh.labels[t] != no_face) {
      const Vec3 normal = facet_normal(mesh, mesh.triangles[t]) * 47;
      directions.insert({std::lround(normal.x), std::lround(normal.y), std::lround(normal.z)});
      for (HalfEdge edge = 3 * t; edge < 3 * t + 3; ++edge) {
        bounds.add(mesh.points[tail(mesh, edge)]);
        longest = std::max(longest, norm(mesh.points[head(mesh, edge)] - mesh.points[tail(mesh, edge)]));
      }
    }
  }
  return directions.size() < 150 && longest < 0.1 * norm(bounds.size());
}

}  // namespace

// Steps have many corners at which a sharp ridge meets a sharp valley. Smooth walls and machined parts have
// few.
bool is_terraced(const Mesh& mesh, const std::vector<HalfEdge>& twins) {
  constexpr unsigned ridge = 1;
  constexpr unsigned valley = 2;
  std::vector<unsigned> creases(mesh.points.size(), 0);
  for (HalfEdge edge = 0; edge < twins.size(); ++edge) {
    if (!is_paired(twins[edge])) {
      continue;
    }
    const Vec3 one = facet_normal(mesh, mesh.triangles[edge / 3]);
    const Vec3 other = facet_normal(mesh, mesh.triangles[twins[edge] / 3]);
    const double turn = dot(cross(one, other), mesh.points[head(mesh, edge)] - mesh.points[tail(mesh, edge)]);
    // Open ends may have teeth.
    const bool on_wall = mesh.labels[edge / 3] != no_face && mesh.labels[twins[edge] / 3] != no_face;
    if (on_wall && turn != 0 && dot(one, other) < 0.9) {
      creases[tail(mesh, edge)] |= turn > 0 ? ridge : valley;
    }
  }
  const auto corners = std::ranges::count(creases, ridge | valley);
  // A vessel that runs along the voxels has fewer.
  return (corners >= 50 && corners > std::ssize(creases) / 30) || (corners >= 12 && is_on_a_lattice(mesh));
}

bool has_tube_behind(const CapPatch& cap, const Mesh& mesh, const std::vector<HalfEdge>& twins) {
  const Rim& rim = cap.rim;
  const double step = step_height(mesh, rim);
  double reach = 0;
  for (const std::uint32_t point : rim.loop) {
    reach = std::max(reach, norm(mesh.points[point] - rim.centre));
  }
  // A strip along a thin vessel hardly widens, but the vessel soon ends beneath it.
  const double depth = std::max(3.5 * step, 2 * (reach - std::sqrt(rim.area / std::numbers::pi)));
  const std::vector<std::uint32_t> band = band_behind(cap, mesh, twins, depth, step);
  // Marching cubes bevels the first half of a step.
  const double first = section_behind(band, mesh, rim, step / 2);
  if (rim.area < 0.25 * first || rim.area < 0.6 * step * step) {
    return false;
  }
  return std::ranges::all_of(std::array{0.43, 0.71, 1.0}, [&](double share) {
    const double section = section_behind(band, mesh, rim, share * depth);
    return section > 0.4 * first && section < 1.55 * first;
  });
}

}  // namespace bruit::surface
