// How triangles meet along their edges.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "core/vec.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry::closing {

// The side of triangle `edge / 3` that leaves its corner `edge % 3`.
using HalfEdge = std::uint32_t;

// In place of a twin: no other triangle has this edge, or more than one has.
inline constexpr HalfEdge open_edge = std::numeric_limits<HalfEdge>::max();
inline constexpr HalfEdge crowded_edge = open_edge - 1;

constexpr bool is_paired(HalfEdge twin) {
  return twin < crowded_edge;
}

inline std::uint32_t tail(const Mesh& mesh, HalfEdge edge) {
  return mesh.triangles[edge / 3][edge % 3];
}

inline std::uint32_t head(const Mesh& mesh, HalfEdge edge) {
  return mesh.triangles[edge / 3][(edge + 1) % 3];
}

inline Vec3 middle(const Mesh& mesh, HalfEdge edge) {
  return (mesh.points[tail(mesh, edge)] + mesh.points[head(mesh, edge)]) / 2;
}

// For each half-edge, the other triangle's half-edge between the same points, whichever way it runs.
std::vector<HalfEdge> find_twins(const Mesh& mesh);

// Chains half-edges into loops that pass no point twice. As many must reach each point as leave it.
std::vector<std::vector<HalfEdge>> chain_loops(const Mesh& mesh, const std::vector<HalfEdge>& edges);

// Adds to `triangles` all that can be reached from them. `enter(from, to)` is asked at each pair of twins,
// and must accept a triangle only once.
template <class Enter>
void flood(const std::vector<HalfEdge>& twins, std::vector<std::uint32_t>& triangles, const Enter& enter) {
  for (std::size_t next = 0; next < triangles.size(); ++next) {
    for (HalfEdge edge = 3 * triangles[next]; edge < 3 * triangles[next] + 3; ++edge) {
      if (is_paired(twins[edge]) && enter(edge, twins[edge])) {
        triangles.push_back(twins[edge] / 3);
      }
    }
  }
}

}  // namespace bruit::geometry::closing
