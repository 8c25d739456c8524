// Cuts a closed vessel by planes.
#pragma once

#include <optional>

#include "geometry/surface.hpp"

namespace bruit::geometry {

class Slicer {
 public:
  // The mesh must outlive it.
  explicit Slicer(const Mesh& closed);

  struct Slice {
    Opening figure;  // without a name. Its area is less that of any islands in it
    bool meets_cap = false;
  };

  // The one connected cut that holds the point, or none if that is outside the vessel. `normal` is a unit
  // vector.
  std::optional<Slice> slice(const Vec3& point, const Vec3& normal) const;

 private:
  std::vector<Slice> loops(const Vec3& point, const Vec3& normal) const;

  const Mesh& mesh_;
  std::vector<Bounds> runs_;  // around each run of triangles, which a plane mostly misses
};

}  // namespace bruit::geometry
