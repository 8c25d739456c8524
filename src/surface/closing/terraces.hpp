// Some surfaces keep the steps of the voxels they were made from. Every topmost step is flat with a sharp
// convex rim, so there a cap is known by what lies behind it.
#pragma once

#include "surface/closing/shell.hpp"

namespace bruit::surface {

// The mesh is closed and wound outwards.
bool is_terraced(const Mesh& mesh, const std::vector<HalfEdge>& twins);

// Whether the vessel keeps about the same section for some steps behind a flat patch.
bool has_tube_behind(const CapPatch& cap, const Mesh& mesh, const std::vector<HalfEdge>& twins);

}  // namespace bruit::surface
