#include "lbm/measure/forces.hpp"

namespace bruit::lbm {

ForceGauge::ForceGauge(const Solver& solver, const std::vector<std::vector<ExchangeNode>>& bodies,
                       double reach)
    : solver_(solver),
      nodes_(solver.device(), bodies),
      totals_(solver.device(), solver.team(), bodies.size(), nodes_.size() > 0),
      reach_(reach) {
  for (const std::vector<ExchangeNode>& body : bodies) {
    count_ += static_cast<double>(solver.team().count(std::ssize(body)));
  }
}

std::vector<Load> ForceGauge::read() {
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

}  // namespace bruit::lbm
