// The flow at points in space, whose nodes may belong to any part.
#pragma once

#include "lbm/measure/interpolation.hpp"
#include "parallel/team.hpp"

namespace bruit::lbm {

class Points {
 public:
  Points() = default;
  // A point that would read only hidden nodes counts as outside the fluid.
  Points(const geometry::Voxels& voxels, const parallel::Team& team, const std::vector<Vec3>& places,
         const WallVelocity& wall_velocity, const std::vector<bool>& hidden);

  bool any_inside() const { return !terms_.empty(); }
  // Those that this part must read.
  const std::vector<NodeId>& nodes() const { return nodes_; }
  // For each point in the fluid, from the flows at nodes(). Every part calls it.
  std::vector<std::optional<NodeFlow>> values(const std::vector<NodeFlow>& flows) const;

 private:
  struct Term {
    std::size_t point = 0;
    Int3 place;
    double velocity_weight = 0;
    double density_weight = 0;
    Vec3 from_walls;
  };

  parallel::Team team_;
  std::size_t count_ = 0;
  std::vector<Term> terms_;  // of all parts
  std::vector<NodeId> nodes_;
  std::vector<std::size_t> read_terms_;  // for the nodes() of each part in turn
};

}  // namespace bruit::lbm
