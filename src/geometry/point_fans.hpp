// The triangles around each point of a mesh.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "geometry/surface.hpp"

namespace bruit::geometry {

class PointFans {
 public:
  // A triangle's other corners, in its winding. On a closed mesh, each neighbour is `next` once.
  struct Blade {
    std::uint32_t next = 0;
    std::uint32_t after = 0;
  };

  explicit PointFans(const Mesh& mesh)
      : starts_(mesh.points.size() + 1, 0), blades_(3 * mesh.triangles.size()) {
    for (const Triangle& triangle : mesh.triangles) {
      for (const std::uint32_t point : triangle) {
        ++starts_[point];
      }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const Triangle& triangle : mesh.triangles) {
      for (int corner = 0; corner < 3; ++corner) {
        blades_[--starts_[triangle[corner]]] = {triangle[(corner + 1) % 3], triangle[(corner + 2) % 3]};
      }
    }
  }

  std::span<const Blade> around(std::size_t point) const {
    return {blades_.data() + starts_[point], blades_.data() + starts_[point + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Blade> blades_;
};

}  // namespace bruit::geometry
