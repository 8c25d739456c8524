#include "geometry/closing/gaps.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "geometry/closing/edges.hpp"
#include "geometry/span_loop.hpp"

namespace bruit::geometry::closing {
namespace {

struct Gap {
  Rim rim;                 // running as the filling will
  std::vector<int> faces;  // beside each of its edges
};

std::vector<Gap> find_gaps(const Mesh& mesh) {
  const std::vector<HalfEdge> twins = find_twins(mesh);
  std::vector<HalfEdge> open;
  for (HalfEdge edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge] == open_edge) {
      open.push_back(edge);
    }
  }
  std::vector<Gap> gaps;
  for (const auto& edges : chain_loops(mesh, open)) {
    std::vector<std::uint32_t> loop;
    std::vector<Vec3> beside;
    std::vector<int> faces;
    for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
      loop.push_back(head(mesh, *edge));
      beside.push_back(facet_normal(mesh, mesh.triangles[*edge / 3]));
      faces.push_back(mesh.labels[*edge / 3]);
    }
    gaps.push_back({measure_rim(mesh.points, std::move(loop), std::move(beside)), std::move(faces)});
  }
  return gaps;
}

// The wall then faces opposite ways along the rim, and a filling might seal a torn end.
bool goes_round_the_lumen(const Rim& rim) {
  const auto most_opposed = [&](const Vec3& to) {
    return *std::min_element(rim.beside.begin(), rim.beside.end(),
                             [&](const Vec3& a, const Vec3& b) { return dot(a, to) < dot(b, to); });
  };
  const Vec3 one = most_opposed(rim.beside[0]);
  return dot(one, most_opposed(one)) < -0.85;
}

bool is_small_hole(const Rim& rim, double surface_area) {
  const bool tiny = rim.area < 1e-3 * surface_area;
  // The outer border of a loose piece.
  if (rim.lean < -0.8 && !tiny) {
    return false;
  }
  if (rim.loop.size() == 3) {
    return true;
  }
  // Among the folds of a rough wall, a pinhole's neighbours may face any way.
  if (rim.loop.size() < 8 && rim.perimeter * rim.perimeter < 2e-3 * surface_area) {
    return true;
  }
  return (tiny || rim.loop.size() <= 24) && !goes_round_the_lumen(rim);
}

void repair(Mesh& mesh, const Gap& gap) {
  const Rim& rim = gap.rim;
  std::unordered_map<std::uint32_t, std::size_t> position;
  for (std::size_t i = 0; i < rim.loop.size(); ++i) {
    position[rim.loop[i]] = i;
  }
  for (const Triangle& triangle : span_loop(mesh.points, rim.loop, rim.beside)) {
    // Where a hole borders on a cap, each new triangle joins the face that it continues.
    const Vec3 normal = facet_normal(mesh, triangle);
    std::size_t best = position[triangle[0]];
    for (const std::uint32_t point : triangle) {
      for (const std::size_t i :
           {position[point], (position[point] + rim.loop.size() - 1) % rim.loop.size()}) {
        if (dot(rim.beside[i], normal) > dot(rim.beside[best], normal)) {
          best = i;
        }
      }
    }
    mesh.triangles.push_back(triangle);
    mesh.labels.push_back(gap.faces[best]);
  }
}

}  // namespace

// A fan evens out a ragged rim, but it folds over where the centre cannot see the whole rim.
Cap cap_end(Mesh& mesh, const Rim& rim) {
  const auto centre = static_cast<std::uint32_t>(mesh.points.size());
  mesh.points.push_back(rim.centre);
  std::vector<Triangle> triangles;
  double folded = 0;
  double folded_along_tube = rim.axis == Vec3{} ? HUGE_VAL : 0;
  for (std::size_t i = 0; i < rim.loop.size(); ++i) {
    triangles.push_back({centre, rim.loop[i], rim.loop[(i + 1) % rim.loop.size()]});
    const Vec3 area = area_vector(mesh, triangles.back());
    folded += std::max(0.0, -dot(area, rim.normal));
    folded_along_tube += std::max(0.0, -dot(area, rim.axis));
  }
  // A ragged rim doubles back here and there, and chords across its teeth would lie in the wall.
  if (rim.roughness < 0.01 ? folded > 0 : std::min(folded, folded_along_tube) > 0.05 * rim.area) {
    mesh.points.pop_back();
    triangles = span_loop(mesh.points, rim.loop);
  }
  Cap cap{{}, rim, {}, no_face};
  for (const Triangle& triangle : triangles) {
    cap.triangles.push_back(mesh.triangles.size());
    cap.extent.add(mesh, triangle);
    mesh.triangles.push_back(triangle);
    mesh.labels.push_back(no_face);
  }
  return cap;
}

std::optional<Vec3> fill_gaps(Shell& shell) {
  const std::vector<Gap> gaps = find_gaps(shell.mesh);
  // A dish, or a loose piece of wall, holds no lumen.
  if (gaps.size() == 1 && gaps[0].rim.area > 0.4 * shell.extent.area) {
    return gaps[0].rim.centre;
  }
  std::optional<Vec3> unfilled;
  for (const Gap& gap : gaps) {
    if (ends_a_tube(gap.rim, shell.extent.area)) {
      shell.caps.push_back(cap_end(shell.mesh, gap.rim));
    } else if (is_small_hole(gap.rim, shell.extent.area)) {
      repair(shell.mesh, gap);
      shell.repairs.push_back(gap.rim.centre);
    } else {
      unfilled = gap.rim.centre;
    }
  }
  return unfilled;
}

}  // namespace bruit::geometry::closing
