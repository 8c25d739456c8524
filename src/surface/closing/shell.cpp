#include "surface/closing/shell.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "geometry/triangulate_loop.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

// The direction most nearly square to all the wall's normals, by inverse iteration on their second moments.
Vec3 direction_along_wall(const Rim& rim) {
  std::array<Vec3, 3> moments{Vec3{1e-6, 0, 0}, Vec3{0, 1e-6, 0}, Vec3{0, 0, 1e-6}};
  for (const Vec3& normal : rim.beside) {
    for (int row = 0; row < 3; ++row) {
      moments[row] += normal * normal[row];
    }
  }
  const auto& [a, b, c] = moments;
  Vec3 direction = rim.normal;
  for (int step = 0; step < 8; ++step) {
    direction = unit(cross(b, c) * direction.x + cross(c, a) * direction.y + cross(a, b) * direction.z);
  }
  return direction;
}

Vec3 axis_of_tube(const std::vector<Vec3>& points, const Rim& rim) {
  const Vec3 axis = direction_along_wall(rim);
  const auto count = static_cast<double>(rim.loop.size());
  double tilt = 0;
  double disc = 0;
  for (std::size_t i = 0; i < rim.loop.size(); ++i) {
    const Vec3 across = cross(points[rim.loop[i]] - rim.centre, axis);
    tilt += (rim.beside[i] == Vec3{} ? 1 : std::abs(dot(rim.beside[i], axis))) / count;
    disc += std::numbers::pi * dot(across, across) / count;
  }
  // A slot along a pipe has no area when it is seen along the pipe.
  const double cosine = dot(axis, rim.normal);
  return tilt < 0.25 && cosine > 0.4 && rim.area * cosine > 0.65 * disc ? axis : Vec3{};
}

// In the rim's plane, scaled so that its second moments are those of a unit circle.
double distance_from_ellipse(const std::vector<Vec3>& points, const Rim& rim) {
  const Vec3 u = perpendicular(rim.normal);
  const Vec3 v = cross(rim.normal, u);
  std::vector<Vec3> squares;
  Vec3 moments;
  double area = 0;
  for (std::size_t i = 0; i < rim.loop.size(); ++i) {
    const Vec3 from = points[rim.loop[i]] - rim.centre;
    const Vec3 to = points[rim.loop[(i + 1) % rim.loop.size()]] - rim.centre;
    const double sector = std::abs(dot(cross(from, to), rim.normal));
    squares.push_back(
        {dot(from, u) * dot(from, u), dot(from, v) * dot(from, v), dot(from, u) * dot(from, v)});
    moments += squares.back() * sector;
    area += sector;
  }
  moments = moments * (2 / area);
  double sum = 0;
  for (const Vec3& square : squares) {
    const double radius = std::sqrt(dot(square, {moments.y, moments.x, -2 * moments.z}) /
                                    (moments.x * moments.y - moments.z * moments.z));
    sum += (radius - 1) * (radius - 1);
  }
  return std::sqrt(sum / static_cast<double>(squares.size()));
}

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

// As where a chamber was clipped or a branch cut flush, whatever the wall does beside it. A ragged one must
// be round.
bool is_a_mouth(const Rim& rim) {
  const bool is_round = rim.loop.size() > 24 && rim.unevenness < 0.085 && rim.roundness() > 0.3;
  return (was_cut(rim) || is_round) && rim.lean > -0.8 && rim.roughness < 0.4;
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
  for (const Triangle& triangle : geometry::triangulate_loop(mesh.points, rim.loop, rim.beside)) {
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

Rim measure_rim(const std::vector<Vec3>& points, std::vector<std::uint32_t> loop, std::vector<Vec3> beside) {
  Rim rim;
  rim.loop = std::move(loop);
  rim.beside = std::move(beside);
  const std::size_t n = rim.loop.size();
  const auto point = [&](std::size_t i) { return points[rim.loop[i % n]] - points[rim.loop[0]]; };

  Vec3 projected;
  Vec3 centre;
  double length = 0;
  for (std::size_t i = 0; i < n; ++i) {
    const double step = norm(point(i + 1) - point(i));
    projected += cross(point(i), point(i + 1)) / 2;
    centre += (point(i) + point(i + 1)) * (step / 2);
    length += step;
  }
  centre = centre / length;
  rim.centre = points[rim.loop[0]] + centre;
  rim.area = norm(projected);
  if (rim.area == 0) {
    return rim;
  }
  rim.normal = projected / rim.area;

  double spread = 0;
  for (std::size_t i = 0; i < n; ++i) {
    const Vec3 edge = point(i + 1) - point(i);
    const Vec3 outwards = cross(edge, rim.normal);
    const double share = norm(edge) / length;
    const double a = dot(point(i) - centre, rim.normal);
    const double b = dot(point(i + 1) - centre, rim.normal);
    const double cosine = dot(rim.beside[i], rim.normal);
    rim.perimeter += norm(outwards);
    spread += share * (a * a + a * b + b * b) / 3;
    const Vec3 next = point(i + 2) - point(i + 1);
    const double turn = std::atan2(norm(cross(edge, next)), dot(edge, next));
    rim.corners += turn > 0.87 ? turn : 0;
    rim.lean += share * cosine;
    rim.level += cosine > 0.94 ? share : 0;
    rim.blunt += cosine > 0.82 ? share : 0;
    rim.concave += dot(rim.beside[i], outwards) < -0.5 * norm(edge) ? share : 0;
  }
  rim.roughness = std::sqrt(spread) * rim.perimeter / (2 * rim.area);
  rim.axis = axis_of_tube(points, rim);
  rim.unevenness = distance_from_ellipse(points, rim);
  return rim;
}

bool was_cut(const Rim& rim) {
  return rim.loop.size() >= 12 && rim.corners < 2 && rim.roundness() > 0.5;
}

bool ends_a_tube(const Rim& rim, double surface_area) {
  // Deep teeth make a rim rough, and long when they are seen aslant, but the wall still goes round a tube.
  const bool encircles = rim.axis != Vec3{};
  if (rim.level > 0.1 || (rim.roundness() < 0.02 && !encircles)) {
    return false;
  }
  const bool flat = rim.roughness < 0.05;
  // A few triangles on a crease or a spike can look like this too, so only a clean duct's end will do.
  if (rim.loop.size() < 8) {
    return flat && std::abs(rim.lean) < (rim.loop.size() == 3 ? 0.05 : 0.3) && rim.area > 2e-4 * surface_area;
  }
  // A slot along a coarse pipe is long and curved, where a wide duct's end is long and flat.
  if (!flat && !encircles && (rim.roughness > 0.5 || rim.roundness() < 0.4)) {
    return false;
  }
  const bool nozzle = flat && rim.roundness() > 0.97;
  return rim.lean > -0.8 && rim.lean < (nozzle ? 0.75 : 0.48);
}

// A fan evens out a ragged rim, but it folds over where the centre cannot see the whole rim.
CapPatch cap_end(Mesh& mesh, const Rim& rim) {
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
    triangles = geometry::triangulate_loop(mesh.points, rim.loop);
  }
  CapPatch cap{{}, rim, {}, no_face};
  for (const Triangle& triangle : triangles) {
    cap.triangles.push_back(mesh.triangles.size());
    cap.moments.add(mesh, triangle);
    mesh.triangles.push_back(triangle);
    mesh.labels.push_back(no_face);
  }
  return cap;
}

std::vector<bool> cap_marks(const Mesh& mesh, const std::vector<CapPatch>& caps) {
  std::vector<bool> marks(mesh.triangles.size(), false);
  for (const CapPatch& cap : caps) {
    for (const std::uint32_t t : cap.triangles) {
      marks[t] = true;
    }
  }
  return marks;
}

std::optional<Vec3> close_shell(Shell& shell) {
  const std::vector<Gap> gaps = find_gaps(shell.mesh);
  // A dish, or a loose piece of wall, holds no lumen.
  if (gaps.size() == 1 && gaps[0].rim.area > 0.4 * shell.moments.area) {
    return gaps[0].rim.centre;
  }
  std::optional<Vec3> unfilled;
  std::vector<Vec3> mouths;
  for (const Gap& gap : gaps) {
    if (ends_a_tube(gap.rim, shell.moments.area)) {
      shell.caps.push_back(cap_end(shell.mesh, gap.rim));
    } else if (is_a_mouth(gap.rim)) {
      shell.caps.push_back(cap_end(shell.mesh, gap.rim));
      mouths.push_back(gap.rim.centre);
    } else if (is_small_hole(gap.rim, shell.moments.area)) {
      repair(shell.mesh, gap);
      shell.repairs.push_back(gap.rim.centre);
    } else {
      unfilled = gap.rim.centre;
    }
  }
  if (!mouths.empty()) {
    shell.notes.push_back(fmt::format("Opened {}, where the wall was clipped or a branch cut flush.",
                                      counted_places("mouth", mouths)));
  }
  if (!unfilled) {
    shell.volume = signed_volume(shell.mesh);
    if (shell.volume < 0) {
      turn_inside_out(shell);
    }
  }
  return unfilled;
}

bool has_open_end(const Shell& shell) {
  return std::find(shell.mesh.labels.begin(), shell.mesh.labels.end(), no_face) != shell.mesh.labels.end();
}

void turn_inside_out(Shell& shell) {
  shell.volume = -shell.volume;
  for (Triangle& triangle : shell.mesh.triangles) {
    std::swap(triangle[1], triangle[2]);
  }
  for (CapPatch& cap : shell.caps) {
    std::reverse(cap.rim.loop.begin(), cap.rim.loop.end());
    cap.rim.normal = -cap.rim.normal;
  }
}

}  // namespace bruit::surface
