// The host's side of Coupling: it sets the terminals up, feeds them their inputs and collects their records.
//
// The device steps Windkessels by itself. Any other circuit is stepped whole by a CoupledCircuit.
#pragma once

#include "models/vessel/circulation/capacitors.hpp"
#include "models/vessel/circulation/coupled_circuit.hpp"
#include "models/vessel/circulation/expected_flows.hpp"
#include "models/vessel/circulation/grid.hpp"
#include "models/vessel/circulation/moving_wall.hpp"
#include "models/vessel/circulation/womersley_inlet.hpp"
#include "steady/equations.hpp"

namespace bruit::vessel {

// The openings at one instant, in SI. Flows are positive in their usual direction.
struct Sample {
  double time = 0;
  std::vector<double> pressures;
  std::vector<double> flows;
  double stored = 0;         // by an elastic wall, less some constant
  double in_extensions = 0;  // as in lattice::History
};

// At the start of a period, in SI.
struct TerminalsState {
  std::vector<double> outflows;
  CircuitState circuit;
  std::optional<ExpectedFlows> expected = std::nullopt;
  WallState wall = {};
};

class Terminals {
 public:
  // The vessel, the forecast and the grid must outlive it.
  Terminals(const Vessel& vessel, const Forecast& forecast, const Grid& grid, const lattice::Scales& scales,
            lbm::Solver& solver);

  // For at most Coupling::ring updates, after which their samples must be collected. `surplus` is a flow to
  // drain on top of the inflow.
  void prepare(double surplus);
  // Before the inputs of that tick are prepared. The circuit may allow less.
  void plan_pace(std::int64_t from_tick, int pace);
  int pace_from(std::int64_t tick) const { return tick < turn_ ? pace_ : next_pace_; }
  // Once the lattice has changed its own, which has shifted its pressures.
  void change_pace(double shift);
  // In the solver's hook, which has queued the steps that lead to the update.
  void queue_update(bool is_held);
  // The samples of the updates since the last call.
  std::vector<Sample> collect();
  // Reads the openings now, which may be between two updates.
  Sample sample();

  // Moves the circuit towards its periodic state. Call it after each whole period.
  void end_period(const lattice::History& history);
  // After a whole period, or at any time in a steady flow.
  TerminalsState state(const lattice::History& history) const;
  // Before the first update, when the lattice holds the flow that goes with that state.
  void start_from(const TerminalsState& state);

  // These are in cells and ticks, and come before an update.
  std::vector<steady::Port> ports() const;
  void set_outflows(const std::vector<double>& outflows);
  // When the lattice has been given a flow with these, and the steering is to go on from there.
  void take_up(const std::vector<double>& outflows);
  std::vector<double> outflows() const;
  std::vector<double> sponges() const;

  // Only when all samples have been collected.
  void keep(parallel::Archive& archive);

  // What to add to the lattice's pressure now, in SI.
  double gauge() const {
    return gauge_ +
           gauge_slope_ * static_cast<double>(solver_.ticks() - last_collected_ * lbm::hook_interval);
  }
  // In lattice units.
  double net_inflow() const { return junction_.read()[0].net_inflow; }
  const std::optional<CoupledCircuit>& circuit() const { return circuit_; }
  const std::optional<MovingWall>& wall() const { return wall_; }

 private:
  double time() const { return static_cast<double>(solver_.ticks()) * scales_.step; }
  bool window_has_ended() const { return circuit_ && last_queued_ == circuit_->last_update(); }
  void send_inputs(const compute::Device& queue);
  void fetch_records(const compute::Device& queue);
  void turn_window();
  int pace_at(std::int64_t update) const { return pace_from(update * lbm::hook_interval); }
  std::int64_t after(std::int64_t update) const { return update + pace_at(update); }
  void tune(Terminal& terminal, int opening) const;
  Jump periodic_jump() const;
  double given_outflow(int opening, double time) const;
  double source(int opening, std::int64_t update) const;
  double proximal(int opening) const;
  void write(const std::vector<Terminal>& terminals, Junction junction);
  Coupling coupling() const;

  const Vessel& vessel_;
  const Forecast& forecast_;
  const Grid& grid_;
  lattice::Scales scales_;
  lbm::Solver& solver_;
  double start_time_;
  std::vector<bool> shows_piston_;  // as its flow in the samples, for each opening
  Capacitors capacitors_;
  std::optional<CoupledCircuit> circuit_;
  std::optional<MovingWall> wall_;
  double in_extensions_ = 0;
  double wall_record_ = 0;  // at the last update
  ExpectedFlows expected_;
  double base_pressure_ = 0;  // taken out before anything else, so that an offset costs no digits
  double gauge_ = 0;          // at the last update
  double gauge_slope_ = 0;    // for each tick
  // Updates are numbered by their ticks, over lbm::hook_interval.
  std::int64_t last_queued_ = -1;
  std::int64_t last_collected_ = -1;
  int pace_ = 1;
  int next_pace_ = 1;
  std::int64_t turn_ = 0;  // the tick from which that holds
  compute::Buffer<Terminal> terminals_;
  compute::Buffer<Junction> junction_;
  compute::Buffer<double> inputs_;
  compute::Buffer<double> records_;
  std::vector<WomersleyInlet> womersley_inlets_;
  double surplus_ = 0;
  std::vector<Sample> samples_;  // that wait to be collected
  compute::Device side_queue_;
  compute::Mark window_end_;
};

}  // namespace bruit::vessel
