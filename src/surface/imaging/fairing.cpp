// The wall comes to rest between surface diffusion and springs to its anchors:
//
//   laplacian(curvature) = stiffness * (height above the anchor)
//
// Diffusion evens out curvature without shrinking a tube, as plain smoothing would. Ripples shorter than
// 2 pi / stiffness^(1/4) go. It would also break a thin tube into beads and widen a throat, so the springs
// stiffen with the curvature, and most of all on a saddle. No point may leave the gap between its two voxels
// by more than a little.
#include "surface/imaging/fairing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/facets.hpp"
#include "geometry/wall/wall_mesh.hpp"
#include "surface/connectivity.hpp"

namespace bruit::surface {
namespace {

// Lengths are in voxels.
struct FairingSettings {
  double stiffness;
  double gap;    // within which the wall may lie along an anchor's axis, either way
  double slack;  // beyond that, along the normal
  double momentum;
  int sweeps;
};

constexpr FairingSettings mask_settings{0.1, 0.5, 0.15, 0.85, 100};
constexpr FairingSettings level_set_settings{4, 0, 0.15, 0.5, 30};

// Of the wall at one point.
struct LocalShape {
  Vec3 normal;
  Vec3 to_neighbours;    // their mean
  double spread = 0;     // their mean squared distance
  double curvature = 0;  // the sum of both
  double response = 0;   // of the curvature to this point's height
};

LocalShape local_shape_at(const Mesh& mesh, const OneRings& one_rings, std::size_t point) {
  Vec3 volume_gradient;
  Vec3 area_gradient;
  Vec3 offsets;
  double squares = 0;
  double area = 0;
  double weight = 0;
  for (const auto& [next, after] : one_rings.around(point)) {
    const Vec3 b = mesh.points[next] - mesh.points[point];
    const Vec3 c = mesh.points[after] - mesh.points[point];
    const Vec3 normal = cross(b, c);
    const double size = norm(normal) + 1e-3;
    volume_gradient += normal;
    area_gradient += cross(normal, c - b) / (2 * size);
    offsets += b;
    squares += dot(b, b);
    area += size / 6;
    weight += dot(c - b, c - b) / (2 * size);
  }
  const Vec3 normal = volume_gradient / (norm(volume_gradient) + 1e-12);
  const auto count = static_cast<double>(one_rings.around(point).size());
  return {normal, offsets / count, squares / count, dot(area_gradient, normal) / area, weight / area + 1e-3};
}

void relax(Mesh& mesh, const std::vector<Anchor>& anchors, const FairingSettings& settings) {
  const OneRings one_rings(mesh);
  const std::vector<Vec3> starts = mesh.points;
  std::vector<LocalShape> locals(starts.size());
  std::vector<double> speeds(starts.size(), 0);
  for (int sweep = 0; sweep < settings.sweeps; ++sweep) {
#pragma omp parallel for
    for (std::size_t i = 0; i < starts.size(); ++i) {
      locals[i] = local_shape_at(mesh, one_rings, i);
    }
#pragma omp parallel for
    for (std::size_t i = 0; i < starts.size(); ++i) {
      const auto& [normal, to_neighbours, spread, curvature, response] = locals[i];
      double around = 0;
      double turning = 0;
      double lengths = 0;
      for (const auto& [next, after] : one_rings.around(i)) {
        around += locals[next].curvature / static_cast<double>(one_rings.around(i).size());
        turning += 1 - dot(normal, locals[next].normal);
        lengths += locals[next].spread;
      }
      const double bending = 4 * turning / (lengths + 1e-6);  // the sum of both curvatures' squares
      const double saddle = std::max(0.0, bending - around * around);
      Vec3& point = mesh.points[i];
      // The wall curves away from its tangent on the way to the anchor.
      const Vec3 offset = point - anchors[i].point;
      const double aside = dot(offset, offset) - dot(offset, normal) * dot(offset, normal);
      const double height = dot(offset, normal) - std::clamp(around * aside / 4, -0.2, 0.2);
      // Two voxels that lie along the wall say more of its place than two that lie across it.
      const double doubt = settings.gap * std::abs(normal[anchors[i].axis]);
      const double trust = settings.gap > 0 ? 0.1 / (doubt * doubt + 0.025) : 1;
      const double stiffness = trust * settings.stiffness + 4 * bending * bending + 200 * saddle * saddle;
      const double pull =
          (around - curvature) / response - std::min(stiffness / (response * response), 1.0) * height;

      const double speed =
          std::clamp((sweep < 4 ? 0 : settings.momentum) * speeds[i] + 0.35 * pull, -0.1, 0.1);
      const double limit = doubt + settings.slack;
      speeds[i] = std::clamp(height + speed, -limit, limit) - height;
      // Sliding over the wall keeps the triangles well shaped.
      const Vec3 slide = 0.3 * (to_neighbours - 0.15 * (point - starts[i]));
      point += slide + normal * (std::clamp(speeds[i], -0.1, 0.1) - dot(slide, normal));
      speeds[i] = speeds[i] * speed > 0 && std::abs(speeds[i]) <= std::abs(speed) + 1e-12 ? speeds[i] : 0;
    }
  }
}

// Halves the edges that turn by over 18 degrees, on the arc that their ends' normals suggest, so that a thin
// vessel is round.
void refine(Mesh& mesh) {
  constexpr std::uint32_t none = UINT32_MAX;
  const std::vector<Vec3> normals = point_normals(mesh);
  const std::vector<HalfEdge> twins = find_twins(mesh);
  std::vector<std::uint32_t> middles(twins.size(), none);
  for (HalfEdge edge = 0; edge < twins.size(); ++edge) {
    const std::uint32_t a = tail(mesh, edge);
    const std::uint32_t b = head(mesh, edge);
    if (a < b && is_paired(twins[edge]) && dot(normals[a], normals[b]) < 0.95) {
      const Vec3 chord = mesh.points[b] - mesh.points[a];
      middles[edge] = middles[twins[edge]] = mesh.points.size();
      mesh.points.push_back(middle(mesh, edge) +
                            (normals[b] * dot(chord, normals[b]) - normals[a] * dot(chord, normals[a])) / 8);
    }
  }
  const std::vector<Triangle> coarse = std::exchange(mesh.triangles, {});
  for (std::size_t t = 0; t < coarse.size(); ++t) {
    // Cutting off each corner between two new points leaves a polygon with a fan from any new point.
    std::vector<std::uint32_t> rest;
    std::size_t apex = 0;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t before = middles[3 * t + (corner + 2) % 3];
      const std::uint32_t after = middles[3 * t + corner];
      if (before != none && after != none) {
        mesh.triangles.push_back({before, coarse[t][corner], after});
      } else {
        rest.push_back(coarse[t][corner]);
      }
      if (after != none) {
        apex = rest.size();
        rest.push_back(after);
      }
    }
    for (std::size_t i = 1; i + 1 < rest.size(); ++i) {
      mesh.triangles.push_back(
          {rest[apex], rest[(apex + i) % rest.size()], rest[(apex + i + 1) % rest.size()]});
    }
  }
  mesh.labels.assign(mesh.triangles.size(), wall_patch);
}

// Triangles between points on a curved wall lie within it, which would narrow a thin vessel by some percent.
void straddle_wall(Mesh& mesh) {
  const std::vector<Vec3> normals = point_normals(mesh);
  std::vector<double> lost(normals.size(), 0);
  std::vector<double> areas(normals.size(), 1e-12);
  for (const Triangle& triangle : mesh.triangles) {
    double mean_gap = 0;
    for (int corner = 0; corner < 3; ++corner) {
      const std::uint32_t a = triangle[corner];
      const std::uint32_t b = triangle[(corner + 1) % 3];
      mean_gap += dot(normals[b] - normals[a], mesh.points[b] - mesh.points[a]) / 24;
    }
    const double area = norm(area_vector(mesh, triangle));
    for (const std::uint32_t point : triangle) {
      lost[point] += mean_gap * area;
      areas[point] += area;
    }
  }
  for (std::size_t i = 0; i < normals.size(); ++i) {
    mesh.points[i] += normals[i] * (lost[i] / areas[i]);
  }
}

}  // namespace

Mesh fair(Contour contour, bool is_mask) {
  relax(contour.mesh, contour.anchors, is_mask ? mask_settings : level_set_settings);
  refine(contour.mesh);
  straddle_wall(contour.mesh);
  return std::move(contour.mesh);
}

void offset_along_normals(Mesh& mesh, double distance) {
  const std::vector<Vec3> normals = point_normals(mesh);
  for (std::size_t i = 0; i < normals.size(); ++i) {
    mesh.points[i] += normals[i] * distance;
  }
}

}  // namespace bruit::surface
