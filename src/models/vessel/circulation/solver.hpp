// The flow through a vessel, stepped in time and watched.
#pragma once

#include "lattice/history.hpp"
#include "models/vessel/circulation/calming.hpp"
#include "models/vessel/circulation/pacing.hpp"
#include "models/vessel/circulation/shortcut.hpp"
#include "models/vessel/circulation/start.hpp"
#include "run/summary.hpp"
#include "steady/corrector.hpp"

namespace bruit::vessel {

class Solver {
 public:
  // Ticks between two looks at the whole lattice. The pace changes only at those.
  static constexpr int survey_interval = Coupling::ring * lbm::hook_interval;

  // The vessel, the forecast and the grid must outlive the flow.
  Solver(const Vessel& vessel, const Forecast& forecast, const Grid& grid, const lbm::Method& method,
         double step, const compute::Device& device, const parallel::Team& team, const Start* start,
         Pacing pacing, Shortcut shortcut);

  // Stops early if the flow fails, and goes on to the end of a step.
  void advance(std::int64_t ticks);
  // Brings the history of a flow that has not failed up to the present step.
  void finish();
  void keep(parallel::Archive& archive);

  const std::optional<Failure>& failure() const { return failure_; }
  const lattice::History& history() const { return history_; }

  double time() const { return static_cast<double>(solver_.ticks()) * scales_.step; }

  // From the steady state, while that is being solved implicitly.
  std::optional<double> distance() const {
    return corrector_ ? std::optional(corrector_->distance()) : std::nullopt;
  }
  // The time at which that was given up.
  double marches_from() const { return marches_from_; }

  const Terminals& terminals() const { return terminals_; }
  double gauge() const { return terminals_.gauge(); }
  const lbm::Solver& lattice() const { return solver_; }

 private:
  std::int64_t end_of_period(std::int64_t periods) const;
  void record(const Sample& sample);
  void update();
  void end_round();
  void stop_correcting();
  lbm::Survey watch();
  void plan_pace(const lbm::Survey& survey);
  void keep_mass(const lbm::Survey& survey);
  void fail(bool diverged, const Vec3& place, double speed);
  std::optional<int> opening_near(const Vec3& point) const;

  const Vessel& vessel_;
  const Grid& grid_;
  double expected_peak_speed_;
  Pacing pacing_;
  lattice::Scales scales_;
  lbm::Solver solver_;
  Terminals terminals_;
  std::int64_t updates_per_sample_;
  double transit_steps_;
  std::optional<Calming> calming_;
  std::optional<steady::Corrector> corrector_;
  double marches_from_ = 0;
  std::int64_t updates_ = 0;
  std::int64_t periods_ = 0;
  double returning_ = 0;  // the volume put back each tick, and so far, in lattice units
  double returned_ = 0;
  double surplus_ = 0;
  lattice::History history_;
  std::optional<Failure> failure_;
};

}  // namespace bruit::vessel
