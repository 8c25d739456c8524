// The flow in a box, stepped in time, with its openings driven and its mass kept.
#pragma once

#include <memory>

#include "lattice/flow/grid_flow.hpp"
#include "lattice/history.hpp"
#include "lbm/measure/forces.hpp"
#include "models/box/plan.hpp"
#include "models/box/sides.hpp"
#include "run/summary.hpp"

namespace bruit::box {

class Solver {
 public:
  // The plan must outlive it.
  Solver(const Plan& plan, const Context& context);

  // Stops early if the flow fails.
  void advance(std::int64_t count);
  // Brings the history of a flow that has not failed up to the present step.
  void finish();
  void keep(parallel::Archive& archive);

  lattice::GridFlow on_grid() const;
  // In SI, as Sides::bodies() lists them, but the last is the total.
  std::vector<lbm::Load> read_loads() const;

  const std::optional<Failure>& failure() const { return failure_; }
  const lattice::History& history() const { return history_; }
  const std::array<Series, 3>& mean_velocity() const { return mean_velocity_; }
  // The flow that makes up for leaks.
  const Series& put_back() const { return put_back_; }

 private:
  std::int64_t steps() const { return solver_->steps(); }
  double time() const { return static_cast<double>(steps()) * plan_.timing.step; }
  void set_drives();
  void take_first_steps();
  void record();
  void watch();

  const Plan& plan_;
  const Box& box_;
  Sides sides_;
  double base_pressure_ = 0;
  std::vector<int> openings_;  // among the box's boundaries

  std::vector<double> areas_;    // of each boundary, in cells
  std::vector<double> carried_;  // into each boundary by moving walls, in lattice units
  std::unique_ptr<lbm::Solver> solver_;
  std::unique_ptr<lbm::ForceGauge> gauge_;
  lattice::History history_;
  // Through all openings, in lattice units: the flow at step `recorded_`, and the volume until then.
  std::int64_t recorded_ = 0;
  double net_inflow_ = 0;
  double entered_ = 0;
  Series put_back_;
  std::array<Series, 3> mean_velocity_;
  std::optional<Failure> failure_;
};

}  // namespace bruit::box
