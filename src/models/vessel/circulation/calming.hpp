// Takes the sound out of a steady flow that was poured in from a coarser grid.
//
// That sound can ring for many times as long as the flow needs to settle. The flow's mean over a few
// crossings has next to none, so the run goes on from that mean.
#pragma once

#include "lbm/measure/flow_meter.hpp"
#include "models/vessel/circulation/terminals.hpp"

namespace bruit::vessel {

class Calming {
 public:
  // Sound crosses the vessel in so many steps. The solver and the terminals must outlive it.
  Calming(lbm::Solver& solver, Terminals& terminals, double crossing_steps);

  // In the solver's hook, before the terminals' update.
  void update();
  // After the solver's.
  void keep(parallel::Archive& archive);

 private:
  static constexpr int samples = 16;

  lbm::Solver& solver_;
  Terminals& terminals_;
  std::int64_t interval_;
  std::vector<lbm::FlowMeter> means_;  // of each level; none once it is over
  std::vector<double> outflows_;
};

}  // namespace bruit::vessel
