#include "lbm/measure/forces.hpp"

namespace bruit::lbm {

ForceGauge::ForceGauge(const Solver& solver, const std::vector<std::vector<ExchangeNode>>& bodies,
                       double reach)
    : solver_(solver),
      nodes_(solver.device(), bodies),
      totals_(solver.device(), bodies.size()),
      reach_(reach) {}

std::vector<Load> ForceGauge::read() {
  const auto count = static_cast<double>(nodes_.size() + 1);
  totals_.clear();
  const ReadForces task = {solver_.reader(), nodes_.items(), nodes_.owners(), 1 / count,
                           1 / (count * reach_)};
  compute::tally(solver_.device(), nodes_.size(), task, totals_.data());
  std::vector<Load> loads;
  for (const compute::Tally& total : totals_.read()) {
    loads.push_back({Vec3{total.sum(0), total.sum(1), total.sum(2)} * count,
                     total.sum(ReadForces::moment) * count * reach_});
  }
  return loads;
}

}  // namespace bruit::lbm
