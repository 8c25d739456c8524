// From loose triangles to a connected mesh.
#pragma once

#include <string>
#include <vector>

#include "geometry/surface.hpp"

namespace bruit::geometry::closing {

// Merges points that are equal to round-off, and drops collapsed and repeated triangles. Points and triangles
// come out sorted and the winding is forgotten, so nothing later can depend on the file's order or winding.
Mesh weld(Mesh mesh, std::vector<std::string>& warnings);

}  // namespace bruit::geometry::closing
