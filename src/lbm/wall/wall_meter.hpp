// Shear and pressure at the sites of a wall, summed over time on the device.
#pragma once

#include <optional>

#include "lbm/solver.hpp"
#include "lbm/wall/stencil.hpp"
#include "parallel/numbering.hpp"

namespace bruit::lbm {

// Every part makes the same calls, and holds the sites in its own layers.
class WallMeter {
 public:
  using Sums = compute::Buffer<WallSums>;

  // `sites` are those of all parts.
  WallMeter(const Solver& solver, const std::vector<bool>& hidden, const std::vector<geometry::Site>& sites);

  // Of all parts, without those that have no nodes near them.
  const std::vector<geometry::Site>& sites() const { return sites_; }
  std::size_t device_bytes() const;

  std::size_t sum_bytes() const { return stencils_.size() * sizeof(WallSums); }
  Sums make_sums() const { return {solver_.device(), stencils_.size()}; }
  // Queues the addition of the present values, times `weight`.
  void add_to(Sums& sums, double weight);
  // For each of sites().
  std::vector<WallSums> read(const Sums& sums) const { return solver_.team().joined(sums.read()); }

 private:
  void share_nodes(const geometry::Voxels& voxels, std::vector<WallTerm>& terms);

  const Solver& solver_;
  std::vector<geometry::Site> sites_;
  compute::Buffer<WallSite> stencils_;
  compute::Buffer<WallTerm> terms_;
  compute::Buffer<NodeId> nodes_;
  compute::Buffer<NodeStress> stresses_;  // of nodes_, and then of other parts' nodes
  std::optional<parallel::Halo> halo_;
};

}  // namespace bruit::lbm
