#include "study/box/box_simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "blood/choices.hpp"
#include "geometry/box_region.hpp"

namespace bruit::study {
namespace {

using Kind = Box::Boundary::Kind;

constexpr std::int64_t survey_interval = 256;

}  // namespace

std::map<int, std::string> BoxSimulation::patch_names() const {
  std::map<int, std::string> names;
  for (int k = 0; k < std::ssize(box().obstacles); ++k) {
    names[geometry::patch_of_obstacle(k)] = box().obstacles[k].name;
  }
  return names;
}

std::optional<Vec3> BoxSimulation::wall_velocity(const geometry::Cut& cut) const {
  const Box::Boundary* boundary = cut.patch == geometry::border_patch ? sides_.boundary_of(cut) : nullptr;
  if (boundary == nullptr) {
    return Vec3{};
  }
  const bool bounces = boundary->kind == Kind::wall && boundary->rule == Box::Rule::bounce_back;
  return bounces ? std::optional(boundary->velocity / plan().scales().velocity()) : std::nullopt;
}

void BoxSimulation::start(const compute::Device& device) {
  for (int k = 0; k < std::ssize(box().boundaries); ++k) {
    const Box::Boundary& boundary = box().boundaries[k];
    areas_.push_back(sides_.open_area(sides_.side_of(k)));
    bodies_.push_back({boundary.kind == Kind::wall ? boundary.name : "", {}});
    if (boundary.kind != Kind::wall) {
      openings_.push_back(k);
      names_.push_back({boundary.name, boundary.kind == Kind::inlet});
      base_pressure_ = boundary.pressure.value_or(base_pressure_);
    }
  }
  for (const Box::Obstacle& obstacle : box().obstacles) {
    bodies_.push_back({obstacle.name, {}});
  }
  bodies_.push_back({"total", {}});
  history_.pressures.resize(openings_.size());
  history_.flows.resize(openings_.size());

  const blood::Scales scales = plan().scales();
  lbm::Physics physics = scales.physics_of(plan().resolved.fluid);
  physics.forced = norm(box().acceleration) > 0;
  const std::vector<lbm::OpeningNodes> nodes = sides_.openings(plan().method.lattice, scales, base_pressure_);
  for (std::size_t k = 0; k < box().boundaries.size(); ++k) {
    carried_.push_back(sides_.carried_by_walls(sides_.side_of(k), nodes));
  }
  solver_ = std::make_unique<lbm::Solver>(device, voxels(), nodes, plan().method, physics, plan().team);
  const double reach = (2 * norm(box().size) + norm(box().reference.point)) / scales.spacing;
  gauge_ = std::make_unique<lbm::ForceGauge>(*solver_, sides_.bodies(planned_.obstacles), reach);
  set_drives();
  record();
  watch();
}

// For the steps until the next hook.
void BoxSimulation::set_drives() {
  const blood::Scales scales = plan().scales();
  const auto fade = [&](double at) {
    return planned_.start_time > 0 ? blood::fade(at / planned_.start_time) : 0;
  };
  const double start = time() - scales.step / 2;
  const double end = start + lbm::hook_interval * scales.step;
  // A wall that started within one step would leave the lattice's odd-even momentum mode ringing for ever.
  std::vector<lbm::Drive> drives(box().boundaries.size() + 1, lbm::Drive::ramp(steps() == 0 ? 0 : 1, 1));
  for (const int k : openings_) {
    const Box::Boundary& opening = box().boundaries[k];
    const auto drive = [&](double at) {
      if (opening.flow) {
        return (opening.flow->at(at) - opening.flow->at(0) * fade(at)) /
                   (scales.flow() * layers_in(plan().resolved)) -
               (1 - fade(at)) * carried_[k];
      }
      return (1 - fade(at)) *
             (opening.speed ? *opening.speed / scales.velocity() * areas_[k] - carried_[k] : 1);
    };
    drives[k] = lbm::Drive::ramp(drive(start), drive(end));
  }
  solver_->set_drives(drives);
  if (norm(box().acceleration) == 0) {
    return;
  }
  const double middle = (start + end) / 2;
  const double swing = box().force_period > 0
                           ? (1 - fade(middle)) * std::cos(2 * std::numbers::pi * middle / box().force_period)
                           : 1;
  solver_->set_force(voxels().grid().along_grid(box().acceleration) *
                     (swing * scales.step / scales.velocity()));
}

void BoxSimulation::advance(std::int64_t count) {
  // Often enough to follow vortex shedding, the driving or the sound in a balance of mass, and seldom
  // otherwise.
  const std::int64_t record_interval =
      plan().period > 0 || !box().obstacles.empty() || planned_.repairs_leak ? 32 : survey_interval;
  const std::int64_t watch_interval = plan().period > 0 ? record_interval : survey_interval;
  for (const std::int64_t end = steps() + count; steps() < end && !failure_;) {
    const bool varies =
        plan().period > 0 || time() <= planned_.start_time + 2 * lbm::hook_interval * plan().timing.step;
    const std::int64_t next = std::min(end, (steps() / record_interval + 1) * record_interval);
    solver_->advance(next - steps(), varies ? lbm::Hook([this] { set_drives(); }) : lbm::Hook());
    if (const std::optional<Vec3> runaway = solver_->first_runaway()) {
      failure_ = {true, "the flow diverged", *runaway, time()};
    } else if (steps() % record_interval == 0) {
      record();
    }
    if (!failure_ && steps() % watch_interval == 0) {
      watch();
    }
  }
}

void BoxSimulation::record() {
  const blood::Scales scales = plan().scales();
  const double layers = layers_in(plan().resolved);
  const std::vector<compute::Tally> readings = solver_->read_openings();
  double net_inflow = 0;
  for (std::size_t index = 0; index < openings_.size(); ++index) {
    const int k = openings_[index];
    net_inflow += readings[k].sum(lbm::flow_reading) * areas_[k];
    const double inflow = readings[k].sum(lbm::flow_reading) * areas_[k] * scales.flow() * layers;
    history_.pressures[index].add(
        time(), base_pressure_ + readings[k].sum(lbm::density_reading) / 3 * scales.pressure());
    history_.flows[index].add(time(), box().boundaries[k].kind == Kind::inlet ? inflow : -inflow);
  }
  entered_ += (std::exchange(net_inflow_, net_inflow) + net_inflow) / 2 *
              static_cast<double>(steps() - std::exchange(recorded_, steps()));
  std::vector<lbm::Load> loads = gauge_->read();
  for (std::size_t k = 0; k + 1 < loads.size(); ++k) {
    loads.back() = {loads.back().force + loads[k].force, loads.back().moment + loads[k].moment};
  }
  for (std::size_t k = 0; k < loads.size(); ++k) {
    for (int part = 0; part < 4; ++part) {
      const double load =
          part < 3 ? voxels().grid().along_space(loads[k].force)[part] : loads[k].moment * scales.spacing;
      bodies_[k].loads[part].add(time(), load * scales.force() * layers);
    }
  }
}

void BoxSimulation::watch() {
  const lbm::Survey survey = solver_->survey();
  const double speed = plan().scales().velocity();
  history_.peak_speed.add(time(), survey.peak_speed * speed);
  history_.rms_speed.add(time(), survey.rms_speed * speed);
  for (int axis = 0; axis < 3; ++axis) {
    mean_velocity_[axis].add(time(), voxels().grid().along_space(survey.mean_velocity)[axis] * speed);
  }
  // Curved walls and the rule of Zou and He lose a little fluid, which is put back evenly.
  if (openings_.empty() || planned_.repairs_leak) {
    const double source = solver_->set_source(
        (entered_ - survey.mean_density * static_cast<double>(solver_->all_nodes())) / survey_interval);
    put_back_.add(time(), source * plan().scales().flow() * layers_in(plan().resolved));
  }
}

void BoxSimulation::keep(parallel::Archive& archive) {
  solver_->keep(archive);
  history_.keep(archive);
  archive.keep("box.recorded", recorded_);
  archive.keep("box.net_inflow", net_inflow_);
  archive.keep("box.entered", entered_);
  put_back_.keep(archive, "box.put_back");
  for (int axis = 0; axis < 3; ++axis) {
    mean_velocity_[axis].keep(archive, fmt::format("box.mean_velocity.{}", axis));
  }
  for (std::size_t k = 0; k < 4 * bodies_.size(); ++k) {
    bodies_[k / 4].loads[k % 4].keep(archive, fmt::format("box.body.{}.load.{}", k / 4, k % 4));
  }
}

Convergence BoxSimulation::convergence() const {
  const double speed = history_.rms_speed.values.back();
  std::vector<Monitor> monitors = {
      {{history_.rms_speed}}, {{mean_velocity_.begin(), mean_velocity_.end()}, speed / 2}, {history_.flows}};
  Monitor drops = {{}, plan().resolved.fluid.density * speed * speed / 10};
  for (const blood::Series& pressure : history_.pressures) {
    drops.series.push_back(pressure - history_.pressures[0]);
  }
  monitors.push_back(drops);
  for (std::size_t k = box().boundaries.size(); k + 1 < bodies_.size(); ++k) {
    monitors.push_back({{bodies_[k].loads.begin(), bodies_[k].loads.begin() + 3}});
  }
  return judge_convergence(monitors, time(), plan().period, plan().developed);
}

Summary::Force BoxSimulation::force_on(const Body& body, const blood::Window& window) const {
  const auto mean = [&](int part) { return body.loads[part].over(window).mean; };
  Summary::Force force = {body.name, {mean(0), mean(1), mean(2)}, {}};
  if (const ForceReference& reference = planned_.reference; reference.speed > 0) {
    const double scale =
        plan().resolved.fluid.density * reference.speed * reference.speed * reference.area / 2;
    force.coefficients = {dot(force.force, reference.lift) / scale, dot(force.force, reference.drag) / scale,
                          -mean(3) / (scale * reference.length)};
  }
  return force;
}

Summary BoxSimulation::finish() {
  if (!failure_ && time() > bodies_.back().loads[0].times.back()) {
    record();
  }
  if (!failure_ && time() > history_.peak_speed.times.back()) {
    watch();
  }
  const Convergence state = convergence();
  Summary summary;
  summary.failure = failure_;
  summary.window = state.window;
  summary.peak_mach = history_.peak_speed.over(state.window).max /
                      blood::sound_speed(plan().scales().spacing, plan().timing.step);
  if (failure_) {
    return summary;
  }
  if (const double flow = add_openings(summary, names_, history_); flow > 0 && planned_.repairs_leak) {
    summary.wall_leak = put_back_.over(state.window).mean / flow;
  }
  for (const Body& body : bodies_) {
    if (!body.name.empty()) {
      summary.forces.push_back(force_on(body, state.window));
    }
  }
  if (state.window.from < planned_.start_time) {
    summary.warnings.emplace_back("the results include the start from rest; run for longer");
  }
  return summary;
}

std::vector<CsvFile> BoxSimulation::tables() const {
  CsvFile forces = {"forces.csv", {{"time_s", bodies_.back().loads[0].times}}};
  for (const Body& body : bodies_) {
    constexpr std::array parts = {"_fx_n", "_fy_n", "_fz_n", "_mz_n_m"};
    for (std::size_t part = 0; part < parts.size() && !body.name.empty(); ++part) {
      forces.columns.push_back({body.name + parts[part], body.loads[part].values});
    }
  }
  if (openings_.empty()) {
    return {forces};
  }
  return {forces, openings_table(names_, history_)};
}

}  // namespace bruit::study
