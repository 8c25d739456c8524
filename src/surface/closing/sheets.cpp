#include "surface/closing/sheets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "geometry/facets.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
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
std::vector<double> weld_tolerances(const Mesh& mesh) {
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
  const std::vector<double> reach = weld_tolerances(mesh);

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
void drop_spare_triangles(Mesh& mesh, std::vector<std::string>& notes) {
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
    notes.push_back(fmt::format("Dropped {}.", counted_places("degenerate or duplicate triangle", spare)));
  }
}

struct Sheets {
  std::vector<std::vector<std::uint32_t>> triangles;
  std::vector<bool> reversed;  // for each triangle, against the first of its sheet
};

// From a half-edge at a crowded edge to the next one round that edge.
using Hinges = std::map<HalfEdge, HalfEdge>;

Sheets find_sheets(const Mesh& mesh, std::vector<HalfEdge> twins, const Hinges& hinges = {}) {
  for (const auto& [from, to] : hinges) {
    twins[from] = to;
  }
  Sheets sheets{{}, std::vector<bool>(mesh.triangles.size(), false)};
  std::vector<bool> seen(mesh.triangles.size(), false);
  for (std::uint32_t seed = 0; seed < mesh.triangles.size(); ++seed) {
    if (seen[seed]) {
      continue;
    }
    seen[seed] = true;
    sheets.triangles.push_back({seed});
    flood(twins, sheets.triangles.back(), [&](HalfEdge from, HalfEdge to) {
      if (seen[to / 3]) {
        return false;
      }
      seen[to / 3] = true;
      sheets.reversed[to / 3] = sheets.reversed[from / 3] != (tail(mesh, from) == tail(mesh, to));
      return true;
    });
  }
  return sheets;
}

// Four faces meet where voxels touch along an edge. Such edges may fence off a part of the surface that is
// not closed by itself, which then belongs with its neighbours.
Hinges find_hinges(const Mesh& mesh, const std::vector<HalfEdge>& twins, const Sheets& sheets) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::pair<HalfEdge, std::size_t>>> crowds;
  for (std::size_t s = 0; s < sheets.triangles.size(); ++s) {
    for (const std::uint32_t t : sheets.triangles[s]) {
      for (HalfEdge edge = 3 * t; edge < 3 * t + 3; ++edge) {
        if (twins[edge] == crowded_edge) {
          crowds[std::minmax({tail(mesh, edge), head(mesh, edge)})].emplace_back(edge, s);
        }
      }
    }
  }
  Hinges hinges;
  for (const auto& [ends, crowd] : crowds) {
    const Vec3 along = unit(mesh.points[ends.second] - mesh.points[ends.first]);
    const Vec3 across = perpendicular(along);
    std::map<std::size_t, int> balance;
    std::vector<std::pair<double, HalfEdge>> round;
    for (const auto& [edge, sheet] : crowd) {
      balance[sheet] += (tail(mesh, edge) == ends.first) != sheets.reversed[edge / 3] ? 1 : -1;
      const Vec3 out = centroid(mesh, mesh.triangles[edge / 3]) - mesh.points[ends.first];
      round.emplace_back(std::atan2(dot(out, cross(along, across)), dot(out, across)), edge);
    }
    if (round.size() == 4 && std::ranges::any_of(balance, [](const auto& sum) { return sum.second != 0; })) {
      std::ranges::sort(round);
      for (std::size_t i = 0; i < 4; ++i) {
        hinges[round[i].second] = round[(i + 1) % 4].second;
      }
    }
  }
  return hinges;
}

// Returns whether there were any.
bool drop_fins(Mesh& mesh, const std::vector<HalfEdge>& twins, std::vector<Vec3>& dropped) {
  if (std::find(twins.begin(), twins.end(), crowded_edge) == twins.end()) {
    return false;
  }
  const double largest_fin = 0.02 * area_moments(mesh).area;
  Mesh rest{mesh.points, {}, {}};
  for (const auto& sheet : find_sheets(mesh, twins).triangles) {
    geometry::AreaMoments moments;
    bool hangs = false;
    bool ends = false;
    for (const std::uint32_t t : sheet) {
      moments.add(mesh, mesh.triangles[t]);
      for (HalfEdge edge = 3 * t; edge < 3 * t + 3; ++edge) {
        hangs = hangs || twins[edge] == crowded_edge;
        ends = ends || twins[edge] == open_edge;
      }
    }
    if (hangs && ends && (moments.area < largest_fin || sheet.size() == 1)) {
      dropped.push_back(moments.centre);
      continue;
    }
    for (const std::uint32_t t : sheet) {
      rest.triangles.push_back(mesh.triangles[t]);
      rest.labels.push_back(mesh.labels[t]);
    }
  }
  const bool changed = rest.triangles.size() < mesh.triangles.size();
  if (changed) {
    mesh = std::move(rest);
  }
  return changed;
}

// Sheets may touch along an edge, as long as each passes it as often one way as the other.
void require_two_sides(const Mesh& mesh, const std::vector<HalfEdge>& twins,
                       const std::vector<std::uint32_t>& sheet, const std::vector<bool>& reversed) {
  const auto rises = [&](HalfEdge edge) {
    return (tail(mesh, edge) < head(mesh, edge)) != reversed[edge / 3];
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
  for (const std::uint32_t t : sheet) {
    for (HalfEdge edge = 3 * t; edge < 3 * t + 3; ++edge) {
      if (twins[edge] == crowded_edge) {
        balance[std::minmax({tail(mesh, edge), head(mesh, edge)})] += rises(edge) ? 1 : -1;
      } else if (is_paired(twins[edge]) && rises(edge) == rises(twins[edge])) {
        throw InputError(fmt::format(
            "The surface is twisted, so that its inside joins its outside near {}. Remesh it there.",
            place(middle(mesh, edge))));
      }
    }
  }
  for (const auto& [ends, excess] : balance) {
    if (excess != 0) {
      throw InputError(
          fmt::format("Three or more triangles share an edge at {}, so the surface has no single inside. "
                      "Remove the inner wall or the overlapping face there.",
                      place((mesh.points[ends.first] + mesh.points[ends.second]) / 2)));
    }
  }
}

}  // namespace

Mesh weld(Mesh mesh, std::vector<std::string>& notes) {
  merge_equal_points(mesh);
  merge_close_points(mesh);
  drop_spare_triangles(mesh, notes);
  return mesh;
}

std::vector<Mesh> split_into_sheets(Mesh mesh, std::vector<Vec3>& dropped) {
  std::vector<HalfEdge> twins = find_twins(mesh);
  if (drop_fins(mesh, twins, dropped)) {
    twins = find_twins(mesh);
  }
  Sheets sheets = find_sheets(mesh, twins);
  if (const Hinges hinges = find_hinges(mesh, twins, sheets); !hinges.empty()) {
    sheets = find_sheets(mesh, twins, hinges);
  }

  std::vector<Mesh> result;
  std::vector<std::size_t> last_user(mesh.points.size(), 0);
  std::vector<std::uint32_t> index(mesh.points.size());
  for (const auto& triangles : sheets.triangles) {
    require_two_sides(mesh, twins, triangles, sheets.reversed);
    Mesh& sheet = result.emplace_back();
    for (const std::uint32_t t : triangles) {
      Triangle triangle = mesh.triangles[t];
      for (std::uint32_t& point : triangle) {
        if (std::exchange(last_user[point], result.size()) != result.size()) {
          index[point] = sheet.points.size();
          sheet.points.push_back(mesh.points[point]);
        }
        point = index[point];
      }
      if (sheets.reversed[t]) {
        std::swap(triangle[1], triangle[2]);
      }
      sheet.triangles.push_back(triangle);
      sheet.labels.push_back(mesh.labels[t]);
    }
  }
  return result;
}

}  // namespace bruit::surface
