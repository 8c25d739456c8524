// Keeps the corrections of quadratic walls up to date. node/quadratic.hpp gives the method.
#pragma once

#include <optional>

#include "lbm/layout/slab.hpp"
#include "lbm/layout/tables.hpp"
#include "lbm/node/quadratic.hpp"
#include "parallel/archive.hpp"

namespace bruit::lbm {

class QuadraticWalls {
 public:
  // Steps between two updates. Fluid next to a wall takes longer than that to pass a cell.
  static constexpr int interval = 16;

  QuadraticWalls(const compute::Device& device, const parallel::Team& team, const Method& method,
                 const geometry::Voxels& voxels, const LayoutTables& tables, const Seams& seams);

  // Whether any part has a wall to correct.
  bool are_used() const { return are_used_; }
  // For State::corrections.
  void* corrections() const { return corrections_.size() > 0 ? corrections_.data() : nullptr; }
  const std::uint32_t* sharing() const { return sharing_.data(); }
  std::size_t bytes() const {
    return nodes_.bytes() + order_.bytes() + sharing_.bytes() + shared_.bytes() + corrections_.bytes() +
           moving_.bytes();
  }

  void queue_update(const compute::Device& queue, const State& state, std::int64_t steps);
  std::vector<WallNode> corrected() const { return nodes_.read(0, records_.size()); }
  // One for each of those, before the first step.
  void let_move(const compute::Device& device, const std::vector<MovingNode>& moving) {
    moving_ = {device, moving};
  }
  void queue_motion(const compute::Device& queue, const Reader& reader, const double* flows);
  void keep(parallel::Archive& archive, const std::string& prefix);

 private:
  void copy_kept(std::vector<std::byte>& table, bool to_table);

  Precision precision_;
  int q_;
  int granule_;
  bool are_used_;
  std::vector<std::uint32_t> records_;  // of the nodes with corrections
  compute::Buffer<WallNode> nodes_;     // those with corrections first
  compute::Buffer<std::int32_t> order_;
  compute::Buffer<std::uint32_t> sharing_;
  compute::Buffer<std::byte> shared_;
  compute::Buffer<std::byte> corrections_;
  compute::Buffer<MovingNode> moving_;
  std::optional<parallel::Halo> halo_;
  std::vector<std::byte> kept_;  // the corrections node by node, as a checkpoint has them
};

}  // namespace bruit::lbm
