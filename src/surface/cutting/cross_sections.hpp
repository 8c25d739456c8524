// The direction in which to cut a vessel at a point.
#pragma once

#include <optional>
#include <vector>

#include "surface/cutting/loops.hpp"

namespace bruit::surface {

// The mesh is closed, wound outwards and labelled by patch, and outlives this object.
class CrossSections {
 public:
  explicit CrossSections(const Mesh& mesh);

  struct Nearest {
    Vec3 point;
    double distance = 0;
    std::uint32_t triangle = 0;
  };
  Nearest nearest_boundary(const Vec3& point) const;

  // Near the middle of the lumen, from a point in it, on its wall or just outside.
  Vec3 middle_beside(const Vec3& point) const;

  // The section around the plane's point, if its wall comes within `reach` and it meets no cap.
  std::optional<Loop> section_in(const Plane& plane, double reach) const;

  // The smallest section through a point of the lumen that meets no cap. Its normal may point either way.
  std::optional<Loop> smallest_through(const Vec3& point) const;

  bool meets_a_cap(const Loop& loop) const;
  const LoopFinder& loops() const { return loops_; }

 private:
  struct Ball {
    Vec3 centre;
    double radius = 0;
  };

  std::vector<std::uint32_t> triangles_near(const Vec3& point, double reach) const;
  std::optional<Loop> around(const Plane& plane, const std::vector<std::uint32_t>& nearby) const;

  const Mesh& mesh_;
  LoopFinder loops_;
  Bounds bounds_;
  std::vector<Ball> balls_;  // around each triangle
};

}  // namespace bruit::surface
