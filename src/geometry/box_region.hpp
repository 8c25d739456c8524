// The fluid in a box: all of the grid, or the part of it within a lumen, less any obstacles.
// An obstacle that crosses a periodic side comes back in at the opposite one.
#pragma once

#include <memory>
#include <vector>

#include "geometry/shape.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry {

// The lumen's boundary is wall_patch.
constexpr int patch_of_obstacle(int obstacle) {
  return obstacle + 1;
}

class BoxRegion : public Region {
 public:
  using Part = std::shared_ptr<const Region>;

  // `lumen` may be null.
  explicit BoxRegion(const Vec3& size, Part lumen = nullptr, std::vector<Part> obstacles = {})
      : size_(size), lumen_(std::move(lumen)), obstacles_(std::move(obstacles)) {}

  Bounds bounds() const override { return {{}, size_}; }
  std::vector<Crossing> crossings(const Grid& grid, std::span<const Int3> links,
                                  Planes planes) const override;

 private:
  Vec3 size_;
  Part lumen_;
  std::vector<Part> obstacles_;
};

// Twelve triangles, two for each side in the order x-, x+, y-, y+, z-, z+.
Mesh block_mesh(const Vec3& low, const Vec3& high);

}  // namespace bruit::geometry
