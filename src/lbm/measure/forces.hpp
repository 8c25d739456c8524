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
  ForceGauge(const Solver& solver, const std::vector<std::vector<ExchangeNode>>& bodies, double reach)
      : solver_(solver),
        nodes_(solver.device(), bodies),
        totals_(solver.device(), solver.team(), bodies.size(), nodes_.size() > 0),
        reach_(reach) {
    for (const std::vector<ExchangeNode>& body : bodies) {
      count_ += static_cast<double>(solver.team().count(std::ssize(body)));
    }
  }

  // Over the last step, for each body.
  std::vector<Load> read() {
    const ReadForces task = {solver_.reader(), nodes_.items(), nodes_.owners(), 1 / count_,
                             1 / (count_ * reach_)};
    compute::tally(solver_.device(), nodes_.size(), task, totals_.data());
    std::vector<Load> loads;
    for (const compute::Tally& total : totals_.take()) {
      loads.push_back({Vec3{total.sum(0), total.sum(1), total.sum(2)} * count_,
                       total.sum(ReadForces::moment) * count_ * reach_});
    }
    return loads;
  }

 private:
  const Solver& solver_;
  compute::Grouped<ExchangeNode> nodes_;
  parallel::SharedTallies totals_;
  double count_ = 1;  // more than the nodes of all parts
  double reach_;
};

}  // namespace bruit::lbm
