// A vessel's wall alone, as a mesh whose points can carry values.
#pragma once

#include "geometry/surface.hpp"

namespace bruit::geometry {

// Keeps the wall's points and their order. Triangles as long as those of a drawn pipe are split, whatever the
// grid, so that all runs of a vessel can be compared point by point.
Mesh wall_of(const Mesh& closed);

// For each point, a third of its triangles' areas.
std::vector<double> point_areas(const Mesh& mesh);
// Unit and outwards, or zero at a point whose triangles have no area.
std::vector<Vec3> point_normals(const Mesh& mesh);

}  // namespace bruit::geometry
