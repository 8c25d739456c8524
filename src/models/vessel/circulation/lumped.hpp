// A vessel as a circuit along its centre lines. Between two stations,
//
//   p_up - p_down = R q + L dq/dt + K q |q|
//
// with Poiseuille's R, the inertance L, and at the throat of each unbranched stretch the loss K of a
// sudden expansion (Borda and Carnot). Steps are implicit, and solve the tree in one pass each way.
#pragma once

#include "models/vessel/circulation/vessel.hpp"

namespace bruit::vessel {

class LumpedModel {
 public:
  explicit LumpedModel(const Vessel& vessel);

  // Steps to `time`. An infinite `step` makes one iteration towards the steady state.
  void advance(double time, double step);

  // Of a vessel whose inflows are steady.
  void settle();

  // Away from the root.
  double flow(int station) const { return flows_[station]; }
  double pressure(int station) const { return pressures_[station]; }
  double pressure_at(int opening) const { return pressures_[vessel_.lines().ends[opening]]; }
  // For each opening; above the distal pressure, and zero where there is no Windkessel.
  std::vector<double>& capacitor_pressures() { return capacitors_; }

 private:
  struct Element {
    double resistance = 0;
    double inertance = 0;
    double loss = 0;
  };
  // What lies beyond a point draws the flow conductance * p - source.
  struct Load {
    double conductance = 0;
    double source = 0;
  };

  void place_losses();
  Load load_of(int opening, double time, double step) const;

  const Vessel& vessel_;
  std::vector<Element> elements_;  // from each station's parent to it
  std::vector<double> flows_;
  std::vector<double> pressures_;
  std::vector<double> capacitors_;
};

// Between the main inlet and all outlets in parallel. Each station's counts as often as its weight.
double inertance_of(const Vessel& vessel, std::span<const double> weights);

}  // namespace bruit::vessel
