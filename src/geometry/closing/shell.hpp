// One connected piece of a vessel's surface, while it is being closed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/vec.hpp"
#include "geometry/closing/facets.hpp"
#include "geometry/closing/rim.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry::closing {

// The label of the triangles that cap an open end.
inline constexpr int no_face = -1;

struct Cap {
  std::vector<std::uint32_t> triangles;
  Rim rim;
  Extent extent;
  int face = no_face;  // that gives it its name
};

struct Shell {
  Mesh mesh;      // labelled by face
  Extent extent;  // before any gap was filled
  double volume = 0;
  bool is_terraced = false;
  std::vector<Cap> caps;
  std::vector<Vec3> repairs;
  std::vector<std::string> warnings;
};

}  // namespace bruit::geometry::closing
