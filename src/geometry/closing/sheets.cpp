#include "geometry/closing/sheets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "geometry/closing/edges.hpp"
#include "geometry/closing/facets.hpp"
#include "geometry/closing/places.hpp"

namespace bruit::geometry::closing {
namespace {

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
  const double largest_fin = 0.02 * extent_of(mesh).area;
  Mesh rest{mesh.points, {}, {}};
  for (const auto& sheet : find_sheets(mesh, twins).triangles) {
    Extent extent;
    bool hangs = false;
    bool ends = false;
    for (const std::uint32_t t : sheet) {
      extent.add(mesh, mesh.triangles[t]);
      for (HalfEdge edge = 3 * t; edge < 3 * t + 3; ++edge) {
        hangs = hangs || twins[edge] == crowded_edge;
        ends = ends || twins[edge] == open_edge;
      }
    }
    if (hangs && ends && (extent.area < largest_fin || sheet.size() == 1)) {
      dropped.push_back(extent.centre);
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

}  // namespace bruit::geometry::closing
