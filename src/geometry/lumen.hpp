// The inside of a vessel as a graph of nodes, each with its distance from the wall.
#pragma once

#include <vector>

#include "geometry/voxels.hpp"

namespace bruit::geometry {

class Lumen {
 public:
  Lumen(const Shape& shape, double spacing);

  const Voxels& voxels() const { return voxels_; }
  double spacing() const { return voxels_.grid().spacing; }
  double clearance(NodeId node) const { return clearances_[node]; }

  // The node at an opening that is furthest from the wall, or no_node.
  NodeId middle_of(int opening) const;
  // For each node, the next one on the way to `root` that keeps away from the wall; or no_node.
  std::vector<NodeId> ways_to(NodeId root) const;
  // The area of the connected cut through a node, no further from it than `reach`.
  double section_area(NodeId node, const Vec3& normal, double reach) const;

 private:
  template <class Visit>
  void for_each_neighbour(NodeId node, Visit visit) const;
  void measure_clearances();

  Voxels voxels_;
  std::vector<Int3> places_;
  std::vector<std::uint32_t> cut_links_;
  std::vector<float> clearances_;
};

}  // namespace bruit::geometry
