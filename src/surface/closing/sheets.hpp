// From loose triangles to connected sheets, each wound one way.
#pragma once

#include <string>
#include <vector>

#include "core/vec.hpp"
#include "surface/connectivity.hpp"

namespace bruit::surface {

// Merges points that are equal to round-off, and drops collapsed and repeated triangles. Points and triangles
// come out sorted and the winding is forgotten, so nothing later can depend on the file's order or winding.
Mesh weld(Mesh mesh, std::vector<std::string>& notes);

// Each sheet has its own points and is wound one way throughout, inwards or outwards. Small fins that hang
// from an edge are dropped and their places added to `dropped`. Branching and one-sided surfaces are refused.
std::vector<Mesh> split_into_sheets(Mesh mesh, std::vector<Vec3>& dropped);

}  // namespace bruit::surface
