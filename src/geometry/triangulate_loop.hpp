// Triangles across a closed loop of points, which need be neither flat nor convex.
#pragma once

#include <cstdint>
#include <vector>

#include "core/vec.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry {

// The sheet that bends least, wound as the loop runs and with no new points. `beside[i]` is the normal that
// it should continue across the edge from loop[i] to the next point.
std::vector<Triangle> triangulate_loop(const std::vector<Vec3>& points,
                                       const std::vector<std::uint32_t>& loop,
                                       const std::vector<Vec3>& beside);

// As above, keeping to the loop's own plane.
std::vector<Triangle> triangulate_loop(const std::vector<Vec3>& points,
                                       const std::vector<std::uint32_t>& loop);

}  // namespace bruit::geometry
