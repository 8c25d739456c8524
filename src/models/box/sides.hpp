// Turns a box's walls, inlets and outlets into rules for one part's nodes and links.
//
// Sides and velocities are along the grid's axes. All parts must ask together for whatever covers a whole
// side.
#pragma once

#include <set>

#include "models/box/case.hpp"
#include "models/box/inlet_profile.hpp"

namespace bruit::box {

class Sides {
 public:
  Sides(const Box& box, const geometry::Voxels& voxels, parallel::Team team);

  // The first side of the box's boundary with this index.
  int side_of(std::size_t boundary) const { return box_.boundaries[boundary].sides[0]; }
  // The fluid nodes next to or on a side.
  std::vector<lbm::NodeId> nodes_at(int side) const;
  // In cells, or in 2D cells across.
  double open_area(int side) const;
  // Whether a Zou-He wall holds the node.
  bool is_on_wall(lbm::NodeId node) const;

  // One for each of the box's boundaries, then one for all walls that move and bounce back. An inlet's
  // drive is its flow, a pressure's is 1 for `pressure` above `base_pressure`, and a wall's is 1.
  std::vector<lbm::OpeningNodes> openings(lbm::Lattice lattice, const lattice::Scales& scales,
                                          double base_pressure) const;
  // The flow that moving walls bring in at the edges of an inlet, whose drive must leave it out.
  double carried_by_walls(int side, const std::vector<lbm::OpeningNodes>& openings) const;
  // One for each of the box's boundaries (empty unless it is a wall), each obstacle, and all other walls.
  std::vector<std::vector<lbm::ExchangeNode>> bodies(const std::vector<Bounds>& obstacles) const;

  // The boundary whose rule holds on a link that leaves the grid; null for a wall that the case leaves out.
  const Box::Boundary* boundary_of(const geometry::Cut& cut) const;

 private:
  unsigned sides_under(lbm::NodeId node) const;
  double share_of(lbm::NodeId node, int side) const;
  const Box::Boundary* owner_of(unsigned sides) const;
  std::vector<InletProfile::Stop> stops_around(int side) const;
  void normalise(lbm::OpeningNodes& inlet, int side) const;
  lbm::OpeningNodes nodes_of(const Box::Boundary& boundary, const std::vector<double>& weights,
                             const lattice::Scales& scales, double base_pressure,
                             const std::set<lbm::NodeId>& pushed) const;
  lbm::OpeningNodes moving_walls(const std::vector<double>& weights, const lattice::Scales& scales) const;
  std::uint32_t links_into(int side) const;
  lbm::ExchangeNode exchange_at(lbm::NodeId node, const Vec3& position) const;
  void add_wall_nodes(int side, std::vector<lbm::ExchangeNode>& body) const;
  lbm::NodeId inner_of(lbm::NodeId node, int side) const;
  std::vector<lbm::ProbeNode> probes_at(int side) const;

  const Box& in_space_;
  Box box_;
  const geometry::Voxels& voxels_;
  parallel::Team team_;
};

}  // namespace bruit::box
