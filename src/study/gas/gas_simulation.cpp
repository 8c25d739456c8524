#include "study/gas/gas_simulation.hpp"

#include <algorithm>

namespace bruit::study {
namespace {

constexpr int inner_batch = 10;

// A residual this small is round-off. In single precision, changes that are lost in the state's rounding look
// just like it, so there it counts only for a flow that never had a larger one.
double round_off(const GasPlan& plan) {
  return plan.problem.single_precision ? 3e-7 : 2e-15;
}

}  // namespace

GasCoefficients::GasCoefficients(const GasPlan& plan, const Attitude& attitude, const gas::Loads& loads) {
  if (attitude.mach > 0) {
    const double scale =
        2 / (attitude.mach * attitude.mach) * plan.scales().area() / plan.resolved.reference.area;
    const gas::Vec2<double> along = attitude.direction() * scale;
    lift = dot(loads.force(), {-along.y, along.x});
    drag = dot(loads.force(), along);
    friction_drag = dot(loads.friction_force, along);
    moment = -loads.moment * scale;
  }
}

GasSimulation::GasSimulation(const GasPlan& plan, const Worker& worker,
                             const std::vector<Attitude>& attitudes)
    : plan_(plan),
      solver_(
          gas::Solver::make(worker.device, worker.team, plan.problem, std::max<int>(attitudes.size(), 1))),
      surfaces_(plan.problem, *solver_,
                gas::Vec2<double>{plan.resolved.reference.point.x, plan.resolved.reference.point.y} *
                    (1 / plan.scales().length)) {
  for (const Attitude& attitude : attitudes.empty() ? std::vector{plan.attitude()} : attitudes) {
    const double viscosity =
        plan.resolved.is_viscous() ? attitude.mach / plan.resolved.freestream.reynolds : 0;
    courses_.push_back({attitude, {attitude.direction() * attitude.mach, viscosity}});
  }
  send_flights();
  solver_->set_state([&](int which, const gas::Vec2<double>& place) {
    return plan.initial(courses_[which].attitude, place);
  });
  look(solver_->inspect());
}

void GasSimulation::start_from(const std::function<gas::Primitive<double>(const gas::Vec2<double>&)>& flow) {
  solver_->set_state([&](int, const gas::Vec2<double>& place) { return flow(place); });
  look(solver_->inspect());
}

bool GasSimulation::is_over() const {
  return std::ranges::all_of(courses_, [](const Course& course) { return course.end.has_value(); });
}

// A look costs about two iterations.
std::int64_t GasSimulation::look_interval() const {
  if (plan_.resolved.is_steady()) {
    return plan_.problem.grids > 1 ? 20 : 100;
  }
  return plan_.problem.scheme.dual_time ? 1 : 20;
}

void GasSimulation::send_flights() {
  std::vector<gas::Flight<double>> flights;
  for (const Course& course : courses_) {
    flights.push_back(course.flight);
    flights.back().active = !course.end;
  }
  solver_->set_flights(flights);
}

void GasSimulation::look(std::vector<gas::Inspection> inspections) {
  for (std::size_t k = 0; k < courses_.size(); ++k) {
    Course& course = courses_[k];
    if (course.end) {
      continue;
    }
    course.inspection = std::move(inspections[k]);
    std::vector<gas::Loads> loads = surfaces_.loads(course.inspection);
    gas::Loads walls;
    for (std::size_t patch = 0; patch < loads.size(); ++patch) {
      walls.add(plan_.problem.grid.patches[patch].kind == geometry::PatchKind::wall ? loads[patch]
                                                                                    : gas::Loads());
    }
    loads.push_back(walls);
    const GasCoefficients coefficients(plan_, course.attitude, walls);
    course.now = {course.inspection.residual, loads,
                  coefficients.lift,          coefficients.drag,
                  coefficients.moment,        static_cast<double>(cycles_)};
    course.steps = steps_;
    course.end = judge(course);
  }
}

std::optional<Status> GasSimulation::judge(const Course& course) const {
  if (course.inspection.broken || !std::isfinite(course.now.residual)) {
    return Status::diverged;
  }
  if (plan_.timing.steps) {
    return steps_ >= *plan_.timing.steps ? std::optional(Status::finished) : std::nullopt;
  }
  const double peak = course.history.peak_residual(course.now);
  const bool is_exact = (plan_.problem.single_precision ? peak : course.now.residual) < round_off(plan_);
  const bool has_fallen = course.now.residual <= plan_.resolved.solver.tolerance * peak;
  if (steps_ > 0 &&
      (is_exact || (has_fallen && course.history.force_change(course.now) < most_force_change))) {
    return Status::converged;
  }
  const bool gives_up =
      steps_ >= plan_.most_cycles ||
      (steps_ >= plan_.most_cycles / 10 && !plan_.resolved.solver.limit && course.history.has_stalled());
  return gives_up ? std::optional(Status::not_converged) : std::nullopt;
}

std::vector<gas::Inspection> GasSimulation::take_dual_step() {
  const double step = plan_.timing.step / plan_.scales().time();
  if (steps_ < 2) {
    courses_[0].flight.time_rate = (steps_ == 0 ? 1 : 1.5) / step;
    send_flights();
  }
  solver_->begin_step(step, steps_ == 0);
  const double goal =
      std::max(plan_.resolved.solver.tolerance * solver_->inspect()[0].residual, round_off(plan_) / 10);
  for (std::int64_t done = 0;;) {
    const std::int64_t count = std::min<std::int64_t>(
        std::max(done / (4 * inner_batch), std::int64_t{1}) * inner_batch, plan_.most_cycles - done);
    solver_->cycle(count);
    done += count;
    std::vector<gas::Inspection> found = solver_->inspect();
    if (!(found[0].residual > goal) || done >= plan_.most_cycles) {
      cycles_ += done;
      unsettled_steps_ += found[0].residual > goal ? 1 : 0;
      return found;
    }
  }
}

void GasSimulation::advance(std::int64_t latest) {
  const std::int64_t interval = look_interval();
  for (Course& course : courses_) {
    if (!course.end && steps_ % interval == 0) {
      course.history.add(steps_, course.now);
      if (plan_.corrects_for_lift && course.attitude.mach > 0 && course.attitude.mach < 1) {
        const gas::Vec2<double> along = course.attitude.direction();
        course.flight.circulation =
            dot(course.now.loads.back().force(), {-along.y, along.x}) / course.attitude.mach;
      }
    }
  }
  if (plan_.problem.scheme.dual_time) {
    std::vector<gas::Inspection> found = take_dual_step();
    ++steps_;
    return look(std::move(found));
  }
  const std::int64_t end =
      std::min({(steps_ / interval + 1) * interval, latest, plan_.timing.steps.value_or(plan_.most_cycles)});
  send_flights();
  solver_->cycle(end - steps_);
  steps_ = end;
  cycles_ = end;
  look(solver_->inspect());
}

void GasSimulation::keep(parallel::Archive& archive) {
  Course& course = courses_.at(0);
  solver_->keep(archive);
  course.history.keep(archive, course.now.loads.size());
  archive.keep("gas.steps", steps_);
  archive.keep("gas.cycles", cycles_);
  archive.keep("gas.unsettled_steps", unsettled_steps_);
  archive.keep("gas.circulation", course.flight.circulation);
  archive.keep("gas.time_rate", course.flight.time_rate);
  archive.when_restored.emplace_back([this] {
    courses_[0].end.reset();
    send_flights();
    look(solver_->inspect());
  });
}

}  // namespace bruit::study
