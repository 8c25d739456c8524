// The loops in which a plane meets a closed mesh, and the mesh split along them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "surface/connectivity.hpp"

namespace bruit::surface {

struct Plane {
  Vec3 point;
  Vec3 normal;  // unit, towards the front

  double height(const Vec3& place) const { return dot(place - point, normal); }
};

struct Loop {
  Plane plane;
  std::vector<HalfEdge> edges;  // each from in front of the plane to behind it
  Opening section;  // that a cut would leave behind the plane; its area is negative around an obstacle
};

// The mesh is wound outwards, and outlives this object.
class LoopFinder {
 public:
  explicit LoopFinder(const Mesh& mesh) : mesh_(mesh), twins_(find_twins(mesh)) {}

  // The triangle's edge that runs from the front to the back, if the plane meets it.
  std::optional<HalfEdge> descent(const Plane& plane, std::uint32_t triangle) const;
  Vec3 meeting(const Plane& plane, HalfEdge edge) const;
  // From a descent. There is none if it passes an edge that more than two triangles share.
  std::optional<Loop> follow(const Plane& plane, HalfEdge first) const;
  std::vector<Loop> all(const Plane& plane) const;

  const std::vector<HalfEdge>& twins() const { return twins_; }

 private:
  const Mesh& mesh_;
  std::vector<HalfEdge> twins_;
};

// Those of the loops that go round an obstacle within the figure. Without `wholly`, also those that cross its
// rim.
std::vector<Loop> holes_in(const Opening& figure, std::vector<Loop> loops, bool wholly);

// Parts the mesh along the loop, and caps both sides with triangles of these labels. The plane's other loops
// stay valid.
void split(Mesh& mesh, const Loop& loop, int label_behind, int label_in_front);

// The same along all of the plane's loops. The caps are rings where one loop goes round another.
void split_all(Mesh& mesh, const Plane& plane, int label_behind, int label_in_front);

}  // namespace bruit::surface
