// Triangles for a union of tubes, which has none of its own.
#pragma once

#include <span>

#include "geometry/surface.hpp"
#include "geometry/tube_field.hpp"

namespace bruit::geometry {

// Closed, and labelled by patch, with about ten edges to the smallest radius.
Mesh mesh_tubes(const std::vector<TubeField::Piece>& pieces, std::span<const Opening> openings,
                const Bounds& bounds);

}  // namespace bruit::geometry
