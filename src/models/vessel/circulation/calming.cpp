#include "models/vessel/circulation/calming.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

namespace bruit::vessel {

// Four crossings are about two periods of the lowest note.
Calming::Calming(lbm::Solver& solver, Terminals& terminals, double crossing_steps)
    : solver_(solver),
      terminals_(terminals),
      interval_(lbm::hook_interval *
                std::llround(std::ceil(4 * crossing_steps / samples / lbm::hook_interval))),
      outflows_(terminals.outflows().size()) {
  for (int level = 0; level < solver.levels(); ++level) {
    means_.emplace_back(solver.level(level));
  }
}

void Calming::update() {
  if (means_.empty() || solver_.steps() % interval_ != 0) {
    return;
  }
  // Hann's window lets little sound through. Its weights add up to one.
  const std::int64_t sample = solver_.steps() / interval_;
  const double weight =
      (1 - std::cos(2 * std::numbers::pi * static_cast<double>(sample) / (samples + 1))) / (samples + 1);
  for (lbm::FlowMeter& mean : means_) {
    mean.sample(weight);
  }
  const std::vector<double> outflows = terminals_.outflows();
  for (std::size_t k = 0; k < outflows.size(); ++k) {
    outflows_[k] += weight * outflows[k];
  }
  if (sample == samples) {
    std::vector<const lbm::NodeFlow*> flows;
    std::ranges::transform(means_, std::back_inserter(flows), &lbm::FlowMeter::on_device);
    solver_.change_flow(flows);
    terminals_.take_up(outflows_);
    means_.clear();
  }
}

void Calming::keep(parallel::Archive& archive) {
  if (solver_.steps() >= samples * interval_) {
    return means_.clear();
  }
  archive.keep("calming.outflows", outflows_);
  for (int level = 0; level < solver_.levels(); ++level) {
    means_[level].keep(archive, lbm::level_prefix(level) + "calming");
  }
}

}  // namespace bruit::vessel
