// Where triangles cross a grid's links, in exact arithmetic.
//
// Corners are rounded to 1/65536 of a cell, and every node is thought of as moved by (e, e^2, e^3) for a
// vanishing e (simulation of simplicity, Edelsbrunner and Mucke 1990). No link then touches an edge and
// no node lies on a triangle, so a closed surface is crossed exactly once between inside and outside,
// along every direction. The work follows the surface's area in cells, not the grid's volume.
#pragma once

#include "geometry/shape.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry {

std::vector<Crossing> rasterise(const Mesh& mesh, const Grid& grid, std::span<const Int3> links,
                                Planes planes);

}  // namespace bruit::geometry
