// What a file's faces say of the triangles in them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/surface.hpp"

namespace bruit::surface {

enum class Hint : std::uint8_t { none, wall, cap };

struct Face {
  std::string name;
  Hint hint = Hint::none;  // from the type that the file gives it, or else from its name
  bool is_typed_wall = false;
  bool is_device = false;  // whether it is named like a stent, a catheter or another obstacle
};

using Faces = std::vector<Face>;

Faces faces_of(const geometry::Surface& surface);

// Whether all of the mesh that is in a face is named like an obstacle.
bool is_device(const geometry::Mesh& mesh, const Faces& faces);

}  // namespace bruit::surface
