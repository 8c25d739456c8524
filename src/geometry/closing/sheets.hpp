// The connected pieces of a mesh, and their winding.
#pragma once

#include <vector>

#include "core/vec.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry::closing {

// Each sheet has its own points and is wound one way throughout, inwards or outwards. Small fins that hang
// from an edge are dropped and their places added to `dropped`. Branching and one-sided surfaces are refused.
std::vector<Mesh> split_into_sheets(Mesh mesh, std::vector<Vec3>& dropped);

}  // namespace bruit::geometry::closing
