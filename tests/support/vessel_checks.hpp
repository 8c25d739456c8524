// Damage that files suffer, and the promises that close_vessel keeps in spite of it.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "geometry/surface.hpp"

namespace bruit::test {

inline geometry::Surface without(geometry::Surface surface, std::vector<std::size_t> triangles) {
  std::sort(triangles.rbegin(), triangles.rend());
  for (const std::size_t t : triangles) {
    surface.mesh.triangles.erase(surface.mesh.triangles.begin() + t);
    surface.mesh.labels.erase(surface.mesh.labels.begin() + t);
  }
  return surface;
}

inline std::vector<std::string> opening_names(const geometry::VesselSurface& vessel) {
  std::vector<std::string> names;
  names.reserve(vessel.openings.size());
  for (const geometry::Opening& opening : vessel.openings) {
    names.push_back(opening.name);
  }
  return names;
}

// Shuffles the triangles and flips the given share of them.
inline geometry::Surface scrambled(const geometry::Surface& surface, double flipped) {
  std::vector<std::size_t> order(surface.mesh.triangles.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(7));
  geometry::Surface result = surface;
  for (std::size_t t = 0; t < order.size(); ++t) {
    result.mesh.triangles[t] = surface.mesh.triangles[order[t]];
    result.mesh.labels[t] = surface.mesh.labels[order[t]];
    if (t < flipped * order.size()) {
      std::swap(result.mesh.triangles[t][0], result.mesh.triangles[t][1]);
    }
  }
  return result;
}

// A rim may pass a place twice, as at an image's corner.
inline bool has_edge(const std::vector<Vec3>& loop, const Vec3& from, const Vec3& to) {
  for (std::size_t i = 0; i < loop.size(); ++i) {
    if (loop[i] == from && loop[(i + 1) % loop.size()] == to) {
      return true;
    }
  }
  return false;
}

// Every edge is used as often one way as the other, the volume is the mesh's, and each cap ends at its rim.
inline void expect_sound(const geometry::VesselSurface& vessel) {
  using Balance = std::map<std::pair<std::uint32_t, std::uint32_t>, int>;
  const geometry::Mesh& mesh = vessel.mesh;
  Balance whole;
  std::vector<Balance> patches(vessel.openings.size() + 1);
  double volume = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const geometry::Triangle& corners = mesh.triangles[t];
    const auto point = [&](int i) { return mesh.points[corners[i]] - mesh.points[0]; };
    volume += dot(point(0), cross(point(1), point(2))) / 6;
    for (int i = 0; i < 3; ++i) {
      for (Balance* balance : {&whole, &patches.at(mesh.labels[t])}) {
        ++(*balance)[{corners[i], corners[(i + 1) % 3]}];
        --(*balance)[{corners[(i + 1) % 3], corners[i]}];
      }
    }
  }
  EXPECT_TRUE(std::all_of(whole.begin(), whole.end(), [](const auto& edge) { return edge.second == 0; }));
  EXPECT_NEAR(volume, vessel.volume, 1e-9 * vessel.volume);
  for (std::size_t k = 0; k < vessel.openings.size(); ++k) {
    std::vector<std::vector<Vec3>> loops = vessel.openings[k].holes;
    loops.push_back(vessel.openings[k].rim);
    std::size_t edges = 0;
    for (const auto& [ends, excess] : patches[k + 1]) {
      if (excess > 0) {
        EXPECT_TRUE(std::ranges::any_of(loops, [&, edge = ends](const std::vector<Vec3>& loop) {
          return has_edge(loop, mesh.points[edge.first], mesh.points[edge.second]);
        }));
        edges += excess;
      }
    }
    EXPECT_EQ(edges, std::transform_reduce(loops.begin(), loops.end(), std::size_t{0}, std::plus(),
                                           std::ranges::size));
  }
}

}  // namespace bruit::test
