// A lattice's flow as its blocks see it, and the way back from them to its nodes.
#pragma once

#include "parallel/shared_tallies.hpp"
#include "steady/blocks.hpp"
#include "steady/tasks.hpp"

namespace bruit::steady {

class BlockFlow {
 public:
  // The solver must outlive it.
  BlockFlow(const lbm::Solver& solver, const Blocks& blocks, const Labels& labels);

  // The means of SumBlocks, over all parts.
  std::vector<compute::Tally> read(bool with_viscosity);
  void change(const std::vector<BlockChange>& changes);

 private:
  struct Level {
    compute::Buffer<Member> members;  // those that count, block by block, and then those that follow
    compute::Buffer<Stretch> stretches;
  };

  Level list_members(const Blocks& blocks, const std::vector<Label>& labels, int index) const;

  const lbm::Solver& solver_;
  std::vector<Level> levels_;
  parallel::SharedTallies sums_;
  compute::Buffer<BlockChange> changes_;
};

}  // namespace bruit::steady
