// The flow through a vessel, stepped in time and watched.
#pragma once

#include <optional>
#include <string>

#include "blood/circuit.hpp"
#include "blood/history.hpp"
#include "lbm/failure.hpp"

namespace bruit::blood {

class VesselFlow {
 public:
  // Steps between two looks at the whole lattice.
  static constexpr int survey_interval = Couple::ring * lbm::hook_interval;

  // The vessel and the grid must outlive the flow.
  VesselFlow(const Vessel& vessel, const Forecast& forecast, const VesselGrid& grid,
             const lbm::Method& method, double step, const compute::Device& device,
             const parallel::Team& team);

  // Stops early if the flow fails.
  void advance(std::int64_t steps);
  // Brings the history up to the present step.
  void finish();
  void keep(parallel::Archive& archive);

  const std::optional<lbm::Failure>& failure() const { return failure_; }
  const History& history() const { return history_; }
  const Scales& scales() const { return scales_; }
  double time() const { return static_cast<double>(solver_.steps()) * scales_.step; }
  double start_time() const { return circuit_.start_time(); }
  double gauge() const { return circuit_.gauge(); }
  lbm::Solver& solver() { return solver_; }

 private:
  std::int64_t end_of_period(std::int64_t periods) const;
  void record(const Sample& sample);
  lbm::Survey watch();
  void keep_mass(const lbm::Survey& survey);
  void fail(bool diverged, const Vec3& place, double speed);
  std::optional<int> opening_near(const Vec3& point) const;

  const Vessel& vessel_;
  const VesselGrid& grid_;
  double expected_peak_speed_;
  Scales scales_;
  lbm::Solver solver_;
  Circuit circuit_;
  std::int64_t updates_per_sample_;
  double transit_steps_;
  std::int64_t updates_ = 0;
  std::int64_t periods_ = 0;
  double returning_ = 0;  // the volume put back each step, and so far, in lattice units
  double returned_ = 0;
  double surplus_ = 0;
  History history_;
  std::optional<lbm::Failure> failure_;
};

}  // namespace bruit::blood
