// The force of the fluid on walls and obstacles, in lattice units. Pressure counts from its level at rest.
#pragma once

#include <vector>

#include "lbm/solver.hpp"

namespace bruit::lbm {

struct Load {
  Vec3 force;
  double moment = 0;
};

class ForceGauge {
 public:
  // `reach` is at least the longest lever.
  ForceGauge(const Solver& solver, const std::vector<std::vector<ExchangeNode>>& bodies, double reach);

  // Over the last step, for each body.
  std::vector<Load> read();

 private:
  const Solver& solver_;
  compute::Grouped<ExchangeNode> nodes_;
  parallel::SharedTallies totals_;
  double count_ = 1;  // more than the nodes of all parts
  double reach_;
};

}  // namespace bruit::lbm
