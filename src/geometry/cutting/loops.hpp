// The loops in which a plane meets a closed mesh, and the mesh split along them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "geometry/closing/edges.hpp"
#include "geometry/opening.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry::cutting {

struct Plane {
  Vec3 point;
  Vec3 normal;  // unit, towards the front

  double height(const Vec3& place) const { return dot(place - point, normal); }
};

// The plane figure, without a name. Its area is negative if the rim runs clockwise about the normal.
Opening section_within(std::vector<Vec3> rim, const Vec3& normal);

struct Loop {
  Plane plane;
  std::vector<closing::HalfEdge> edges;  // each from in front of the plane to behind it
  Opening section;  // that a cut would leave behind the plane; its area is negative around an obstacle
};

// The mesh is wound outwards, and outlives this object.
class LoopFinder {
 public:
  explicit LoopFinder(const Mesh& mesh) : mesh_(mesh), twins_(closing::find_twins(mesh)) {}

  // The triangle's edge that runs from the front to the back, if the plane meets it.
  std::optional<closing::HalfEdge> descent(const Plane& plane, std::uint32_t triangle) const;
  Vec3 meeting(const Plane& plane, closing::HalfEdge edge) const;
  // From a descent. There is none if it passes an edge that more than two triangles share.
  std::optional<Loop> follow(const Plane& plane, closing::HalfEdge first) const;
  std::vector<Loop> all(const Plane& plane) const;

  const std::vector<closing::HalfEdge>& twins() const { return twins_; }

 private:
  const Mesh& mesh_;
  std::vector<closing::HalfEdge> twins_;
};

// Whether one of the loops lies within this one, so that the section is a ring.
bool is_pierced(const Loop& loop, const std::vector<Loop>& loops);

// Parts the mesh along the loop, and caps both sides with triangles of these labels. The plane's other loops
// stay valid.
void split(Mesh& mesh, const Loop& loop, int label_behind, int label_in_front);

}  // namespace bruit::geometry::cutting
