// A vessel's wall alone, as a mesh whose points can carry values.
#pragma once

#include <functional>

#include "geometry/surface.hpp"

namespace bruit::geometry {

// Keeps the wall's points and their order. Triangles as long as those of a drawn pipe are split, whatever the
// grid, so that all runs of a vessel can be compared point by point.
Mesh wall_of(const Mesh& closed);

struct SplitMesh {
  Mesh mesh;                           // it starts with the points of the whole one
  std::vector<std::uint32_t> parents;  // for each triangle, that of which it is a piece
};

// `longest` takes the middle of an edge.
SplitMesh split_long_edges(const Mesh& whole, const std::function<double(const Vec3&)>& longest);

struct PointShare {
  std::uint32_t in_whole = 0;
  std::uint32_t in_split = 0;
  double weight = 0;
};

// The terms with which each point of the whole mesh takes a mean over its triangles, whose weight falls
// linearly to their far edges. The mean over the surface stays the same.
std::vector<PointShare> shares_of_points(const Mesh& whole, const SplitMesh& split);

// For each point, a third of its triangles' areas.
std::vector<double> point_areas(const Mesh& mesh);
// Unit and outwards, or zero at a point whose triangles have no area.
std::vector<Vec3> point_normals(const Mesh& mesh);

}  // namespace bruit::geometry
