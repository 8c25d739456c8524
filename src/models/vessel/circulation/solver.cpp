#include "models/vessel/circulation/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace bruit::vessel {
namespace {

lbm::Physics physics_of(const Vessel& vessel, const Forecast& forecast, const Grid& grid,
                        const lattice::Scales& scales) {
  lbm::Physics physics = scales.physics_of(vessel.fluid(), forecast.peak_speed);
  physics.sponge_viscosity = sponge_viscosity(forecast, scales.spacing) / scales.viscosity();
  physics.in_lockstep = grid.in_lockstep;
  return physics;
}

std::vector<lbm::LevelNodes> levels_of(const Grid& grid) {
  std::vector<lbm::LevelNodes> levels;
  levels.reserve(grid.levels.size());
  for (const Grid::Level& level : grid.levels) {
    levels.push_back({level.voxels, level.openings, grid.nest.clip(static_cast<int>(levels.size()))});
  }
  return levels;
}

}  // namespace

Solver::Solver(const Vessel& vessel, const Forecast& forecast, const Grid& grid, const lbm::Method& method,
               double step, const compute::Device& device, const parallel::Team& team, const Start* start,
               Pacing pacing, Shortcut shortcut)
    : vessel_(vessel),
      grid_(grid),
      expected_peak_speed_(forecast.peak_speed),
      pacing_(std::move(pacing)),
      scales_{grid.nest.grid(0).spacing, step, vessel.fluid().density},
      solver_(device, levels_of(grid), method, physics_of(vessel, forecast, grid, scales_), team),
      terminals_(vessel, forecast, grid, scales_, solver_),
      transit_steps_(forecast.crossing_length / scales_.spacing / lbm::sound_speed) {
  const double sample_steps = vessel.period() > 0 ? vessel.period() / step / 2000 : transit_steps_ / 10;
  updates_per_sample_ =
      std::max<std::int64_t>(1, static_cast<std::int64_t>(sample_steps / lbm::hook_interval));
  for (int k = 0; k < vessel.opening_count(); ++k) {
    history_.add_opening(vessel.name(k), vessel.inlet(k).has_value());
  }
  if (start != nullptr) {
    lattice::pour(start->flow, solver_, scales_);
    terminals_.start_from(start->terminals);
    solver_.queue_readings();
  }
  if (shortcut == Shortcut::calmed) {
    calming_.emplace(solver_, terminals_, transit_steps_);
  } else if (shortcut == Shortcut::implicit) {
    corrector_.emplace(solver_, grid.nest, levels_of(grid), terminals_.sponges());
    updates_per_sample_ = std::min<std::int64_t>(updates_per_sample_, 4);
  }
  watch();
  history_.leaked.add(0, 0);
  terminals_.prepare(0);
  terminals_.queue_update(corrector_.has_value());
  record(terminals_.collect()[0]);
}

// The last step before the hook that follows the end of that period, so that its samples show no jump.
std::int64_t Solver::end_of_period(std::int64_t periods) const {
  if (vessel_.period() == 0) {
    return std::numeric_limits<std::int64_t>::max();
  }
  const double updates = static_cast<double>(periods) * vessel_.period() / scales_.step / lbm::hook_interval;
  return std::max(std::llround(updates), static_cast<long long>(periods)) * lbm::hook_interval;
}

// The solver's hook.
void Solver::update() {
  if (const int pace = terminals_.pace_from(solver_.ticks()); pace != solver_.pace()) {
    terminals_.change_pace(solver_.set_pace(pace) / 3);
  }
  if (calming_) {
    calming_->update();
  }
  if (corrector_ && corrector_->watch()) {
    end_round();
  }
  solver_.queue_readings();
  terminals_.queue_update(corrector_.has_value());
}

// A flow that the rounds do not bring to rest goes on in time.
void Solver::end_round() {
  terminals_.set_outflows(corrector_->correct(terminals_.ports()));
  if (corrector_->has_stalled()) {
    stop_correcting();
    marches_from_ = time();
    terminals_.take_up(terminals_.outflows());
  }
}

void Solver::stop_correcting() {
  corrector_.reset();
  solver_.hasten_refills(0);
}

void Solver::advance(std::int64_t ticks) {
  for (const std::int64_t end = solver_.ticks() + ticks; solver_.ticks() < end && !failure_;) {
    const std::int64_t now = solver_.ticks();
    if (now >= end_of_period(periods_ + 1)) {
      terminals_.end_period(history_);
      ++periods_;
    }
    const std::int64_t next_survey = (now / survey_interval + 1) * survey_interval;
    const std::int64_t next_look = std::min({end, next_survey, end_of_period(periods_ + 1)});
    const int pace = solver_.pace();
    terminals_.prepare(surplus_);
    solver_.advance((next_look - now + pace - 1) / pace, [this] { update(); });
    const std::vector<Sample> samples = terminals_.collect();
    if (const std::optional<Vec3> runaway = solver_.first_runaway()) {
      return fail(true, *runaway, 0);
    }
    for (const Sample& sample : samples) {
      updates_ += pace;
      if (updates_ % updates_per_sample_ < pace) {
        record(sample);
      }
    }
    if (solver_.ticks() == next_survey) {
      const lbm::Survey survey = watch();
      keep_mass(survey);
      plan_pace(survey);
    }
  }
}

// For the stretch that begins at the next survey.
void Solver::plan_pace(const lbm::Survey& survey) {
  const double stretch = survey_interval * scales_.step;
  terminals_.plan_pace(solver_.ticks() + survey_interval,
                       pacing_.pace_for(time() + stretch, time() + 2 * stretch, solver_.pace(),
                                        survey.peak_speed * scales_.velocity()));
}

void Solver::finish() {
  if (time() > history_.end()) {
    record(terminals_.sample());
  }
  if (time() > history_.peak_speed.times.back()) {
    watch();
  }
}

void Solver::keep(parallel::Archive& archive) {
  solver_.keep(archive);
  terminals_.keep(archive);
  history_.keep(archive);
  archive.keep("vessel.updates", updates_);
  archive.keep("vessel.periods", periods_);
  archive.keep("vessel.returning", returning_);
  archive.keep("vessel.returned", returned_);
  archive.keep("vessel.surplus", surplus_);
  if (calming_) {
    calming_->keep(archive);
  }
  if (corrector_ || marches_from_ > 0) {
    archive.keep("vessel.marches_from", marches_from_);
  }
  if (marches_from_ > 0) {
    stop_correcting();
  } else if (corrector_) {
    corrector_->keep(archive, terminals_.ports());
  }
  if (grid_.outlets == Outlets::free) {
    archive.numbers["vessel.free_outlets"] = {1};
  }
}

void Solver::record(const Sample& sample) {
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    history_.pressures[k].add(sample.time, sample.pressures[k]);
    history_.flows[k].add(sample.time, sample.flows[k]);
  }
  history_.in_extensions.add(sample.time, sample.in_extensions);
  if (vessel_.wall_moves()) {
    history_.stored.add(sample.time, sample.stored);
  }
}

lbm::Survey Solver::watch() {
  const lbm::Survey survey = solver_.survey();
  const double speed = survey.peak_speed * scales_.velocity();
  if (!(survey.peak_speed * solver_.pace() < lbm::runaway_speed)) {
    fail(true, survey.fastest, speed);
    return survey;
  }
  history_.peak_speed.add(time(), speed);
  history_.rms_speed.add(time(), survey.rms_speed * scales_.velocity());
  if (speed > 2.5 * expected_peak_speed_ + 1e-6 * scales_.velocity() && opening_near(survey.fastest)) {
    fail(false, survey.fastest, speed);
  }
  return survey;
}

// Interpolated walls lose a little fluid. Quadratic ones put it back nearby, a few hundred steps later. What
// is still missing is put back evenly over the whole volume. Separate lumens must not share their losses;
// there, the outlets give that much less.
void Solver::keep_mass(const lbm::Survey& survey) {
  returned_ += returning_ * survey_interval;
  const double stored = survey.mean_density * solver_.volume();
  const double missing = terminals_.net_inflow() - stored;
  history_.leaked.add(time(), (missing + returned_) * scales_.volume());
  if (!vessel_.is_one_lumen()) {
    surplus_ = stored / (4 * std::max<double>(survey_interval, transit_steps_));
  } else {
    returning_ = solver_.set_source(missing / survey_interval);
  }
}

std::optional<int> Solver::opening_near(const Vec3& point) const {
  for (int k = 0; k < vessel_.opening_count(); ++k) {
    const geometry::Cap cap(vessel_.opening(k));
    const double reach = vessel_.opening(k).radius() / 2 + 2 * grid_.spacing_of(k);
    const double depth = cap.depth(point);
    if (depth > -reach && depth < grid_.extensions[k] + reach && cap.covers(point, reach)) {
      return k;
    }
  }
  return std::nullopt;
}

void Solver::fail(bool diverged, const Vec3& place, double speed) {
  std::string what =
      diverged ? "the flow diverged"
               : fmt::format("a spurious jet of {:.3g} m/s, where at most {:.3g} m/s was expected, formed",
                             speed, expected_peak_speed_);
  if (const std::optional<int> opening = opening_near(place)) {
    what += fmt::format(" near \"{}\"", vessel_.name(*opening));
  }
  failure_ = {diverged, what, place, time()};
}

}  // namespace bruit::vessel
