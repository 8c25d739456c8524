// A compressible case on its device, or many attitudes of a steady one side by side.
#pragma once

#include "study/gas/gas_history.hpp"
#include "study/gas/gas_plan.hpp"
#include "study/results/summary.hpp"

namespace bruit::study {

class GasSimulation {
 public:
  struct Course {
    Attitude attitude;
    gas::Flight<double> flight;
    GasHistory history = {};  // before the present step
    gas::Inspection inspection = {};
    GasRecord now = {};
    std::int64_t steps = 0;
    std::optional<Status> end = {};
  };

  // With no attitudes, the case's own. The plan must outlive the simulation.
  GasSimulation(const GasPlan& plan, const Worker& worker, const std::vector<Attitude>& attitudes = {});

  const GasPlan& plan() const { return plan_; }
  const gas::Solver& solver() const { return *solver_; }
  const gas::Surfaces& surfaces() const { return surfaces_; }
  const std::vector<Course>& courses() const { return courses_; }
  // A steady run's steps are its cycles.
  std::int64_t steps() const { return steps_; }
  std::int64_t cycles() const { return cycles_; }
  double time() const { return static_cast<double>(steps_) * plan_.timing.step; }
  std::int64_t unsettled_steps() const { return unsettled_steps_; }
  bool is_over() const;

  // In place of the case's initial flow.
  void start_from(const std::function<gas::Primitive<double>(const gas::Vec2<double>&)>& flow);
  // Goes on to the next look at the flow, but not past step `latest`. Looks come at fixed steps, so where a
  // run stops does not change it.
  void advance(std::int64_t latest = std::numeric_limits<std::int64_t>::max());
  void keep(parallel::Archive& archive);

 private:
  std::int64_t look_interval() const;
  void send_flights();
  void look(std::vector<gas::Inspection> inspections);
  std::optional<Status> judge(const Course& course) const;
  std::vector<gas::Inspection> take_dual_step();

  const GasPlan& plan_;
  std::unique_ptr<gas::Solver> solver_;
  gas::Surfaces surfaces_;
  std::vector<Course> courses_;
  std::int64_t steps_ = 0;
  std::int64_t cycles_ = 0;
  std::int64_t unsettled_steps_ = 0;  // dual time steps that met their limit
};

// Nose up is positive.
struct GasCoefficients {
  GasCoefficients(const GasPlan& plan, const Attitude& attitude, const gas::Loads& loads);

  double lift = 0;
  double drag = 0;
  double friction_drag = 0;
  double moment = 0;
};

}  // namespace bruit::study
