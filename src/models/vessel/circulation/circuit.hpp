// The host's side of Coupling: it sets the terminals up, feeds them the inflow and collects their records.
#pragma once

#include "models/vessel/circulation/forecast.hpp"
#include "models/vessel/circulation/grid.hpp"
#include "models/vessel/circulation/womersley_inlet.hpp"

namespace bruit::vessel {

// The openings at one instant, in SI. Flows are positive in their usual direction.
struct Sample {
  double time = 0;
  std::vector<double> pressures;
  std::vector<double> flows;
};

// An outlet or an inlet, in SI.
struct TerminalState {
  double outflow = 0;
  double capacitor = 0;
};

class Circuit {
 public:
  Circuit(const Vessel& vessel, const Forecast& forecast, const Grid& grid, const lattice::Scales& scales,
          lbm::Solver& solver);

  // Sends the inputs for the next Coupling::ring updates. `surplus` is a flow to drain on top of the inflow.
  void prepare(double surplus);
  // The solver's hook.
  void queue_update();
  // The samples of the updates since the last call, of which there are at most Coupling::ring.
  std::vector<Sample> collect();
  // Reads the openings now, which may be between two updates.
  Sample sample();

  // Moves the capacitors towards their periodic state. Call it after each whole period.
  void skip_charging();
  // After a whole period, or at any time in a steady flow.
  std::vector<TerminalState> state() const;
  // Before the first update, when the lattice holds the flow that goes with that state.
  void start_from(const std::vector<TerminalState>& state);

  // Only when all samples have been collected.
  void keep(parallel::Archive& archive);

  // What to add to the lattice's pressure, in SI.
  double gauge() const { return gauge_; }
  // In lattice units.
  double net_inflow() const { return junction_.read()[0].net_inflow; }

 private:
  Terminal make_terminal(int opening, const Forecast& forecast, const Grid& grid) const;
  double inflow(int opening, double time) const;
  std::vector<Terminal> charged_terminals() const;
  Coupling coupling() const;

  const Vessel& vessel_;
  lattice::Scales scales_;
  lbm::Solver& solver_;
  double start_time_;
  double base_pressure_ = 0;  // taken out before anything else, so that an offset costs no digits
  double gauge_ = 0;
  std::vector<double> last_capacitors_;
  std::int64_t queued_ = 0;
  std::int64_t collected_ = 0;
  compute::Buffer<Terminal> terminals_;
  compute::Buffer<Junction> junction_;
  compute::Buffer<double> inputs_;
  compute::Buffer<double> records_;
  std::vector<WomersleyInlet> womersley_inlets_;
};

}  // namespace bruit::vessel
