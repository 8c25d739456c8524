#include "lattice/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "lbm/method/default_method.hpp"
#include "lbm/schedule/resident/core_mesh.hpp"
#include "run/resume.hpp"

namespace bruit::lattice {
namespace {

// A run that is cut off by a number of steps may be meant to be resumed.
void check_means(Case& setup, const Plan& plan, double from, double steps) {
  const double averaged = steps - from / plan.timing.step;
  if (plan.period > 0 ? averaged + 0.5 > plan.period / plan.timing.step : averaged > 32) {
    return;
  }
  const std::string message = fmt::format(
      "{}: output.average_from: {}; start earlier, or run for longer", setup.where("output.average_from"),
      plan.period > 0
          ? fmt::format("means cover whole cycles of {:.4g} s, and the run ends before one is over",
                        plan.period)
          : "the run ends before there is anything to average");
  if (!setup.time.steps) {
    throw InputError(message);
  }
  setup.warnings.push_back(message);
}

template <class Choice>
void take_choice(std::optional<Choice>& choice, const std::string& text) {
  for (std::size_t k = 0; k < names(Choice{}).size() && !choice; ++k) {
    if (toml_string(names(Choice{})[k]) == text) {
      choice = static_cast<Choice>(k);
    }
  }
}

void check_resident(const Case& setup, const Plan& plan, const geometry::Grid& grid, const Context& context) {
  if (context.team.parts() > 1) {
    setup.refuse("solver.schedule",
                 R"(the resident schedule keeps the whole lattice on one device; use one, or "auto")");
  }
  if (plan.method.walls == lbm::Walls::quadratic) {
    setup.refuse(
        "solver.schedule",
        R"(the resident schedule has no quadratic walls; use "auto", or start afresh with solver.walls = "bouzidi")");
  }
  if (const std::optional<std::string> problem = lbm::why_no_mesh(context.device, plan.method, grid)) {
    setup.refuse("solver.schedule", *problem);
  }
}

double bytes_on_device(const Case& setup, const lbm::Method& method, double nodes) {
  const int means = (setup.output.average_from ? 2 : 0) + (setup.ladder && setup.ladder->in_lockstep ? 1 : 0);
  return lbm::estimated_bytes(method, nodes) + means * nodes * sizeof(lbm::NodeFlow);
}

double bytes_on_host(const Case& setup, double nodes) {
  return nodes * (setup.output.fields ? 180 : 20);
}

// To two digits, so that round-off in the geometry does not change the step.
double rounded_down(double value) {
  const double digit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::floor(value / digit + 1e-6) * digit;
}

}  // namespace

double Plan::nodes() const {
  double sum = 0;
  for (const Level& level : levels) {
    sum += static_cast<double>(level.nodes);
  }
  return sum;
}

double Plan::updates_per_step() const {
  double sum = 0;
  for (const Level& level : levels) {
    sum += static_cast<double>(level.nodes * level.steps);
  }
  return sum;
}

void adopt_choices(Case& setup, parallel::Archive& checkpoint) {
  refuse_other_model(setup, checkpoint, false);
  CaseKeys before = noted_keys(checkpoint);
  if (checkpoint.numbers.contains("ladder.finished")) {
    if (setup.spacing) {
      setup.refuse(
          "grid.spacing",
          "the checkpoint is of a run that chooses its own grids; remove this, or run without --resume");
    }
    setup.ladder.emplace().keep(checkpoint);
  } else if (setup.tolerance) {
    setup.refuse("grid.tolerance",
                 "the checkpoint is of a run on one grid; remove this, or run without --resume");
  } else {
    setup.ladder.reset();
  }
  setup.spacing = setup.spacing.value_or(noted_number(checkpoint, "grid.spacing"));
  take_choice(setup.solver.lattice, before["solver.lattice"]);
  take_choice(setup.solver.walls, before["solver.walls"]);
  take_choice(setup.solver.precision, before["solver.precision"]);
  take_choice(setup.solver.collision, before["solver.collision"]);
  take_choice(setup.solver.turbulence, before["solver.turbulence"]);
  // A mean that is under way would otherwise be lost with a forgotten --set.
  if (!setup.output.average_from && checkpoint.numbers.contains("mean.from")) {
    setup.output.average_from = noted_number(checkpoint, "mean.from");
  }
  keep_time_step(setup, checkpoint);
}

lbm::Method choose_method(const Case& setup, double reynolds, double cell_reynolds) {
  const Case::Solver& solver = setup.solver;
  const lbm::Lattice lattice =
      solver.lattice.value_or(lbm::default_lattice(setup.dimensions, solver.collision, solver.schedule));
  const lbm::Collision collision =
      solver.collision.value_or(lbm::default_collision(lattice, lbm::suits_bgk(reynolds, cell_reynolds)));
  return {lattice,
          collision,
          solver.turbulence.value_or(lbm::default_turbulence(lattice, collision, reynolds, cell_reynolds)),
          solver.precision.value_or(Precision::f32),
          solver.schedule,
          solver.equilibrium,
          solver.walls.value_or(lbm::default_walls(collision, solver.schedule)),
          solver.memory,
          solver.resident.value_or(lbm::MeshSettings{})};
}

double memory_excess(const Case& setup, const lbm::Method& method, double nodes, const Context& context,
                     double freed) {
  const double parts = context.team.parts();
  const double device_bytes =
      static_cast<double>(context.device.free_bytes()) / context.on_device * parts + freed;
  const double host_bytes =
      static_cast<double>(compute::Device::cpu().free_bytes()) / context.on_host * parts +
      (context.device.is_gpu() ? 0 : freed);
  return std::max({bytes_on_device(setup, method, nodes) / device_bytes,
                   bytes_on_host(setup, nodes) / host_bytes, nodes / parts / geometry::most_nodes});
}

void check_memory(const Case& setup, const lbm::Method& method, double nodes, double spacing,
                  const Context& context) {
  const double excess = memory_excess(setup, method, nodes, context);
  if (excess > 1) {
    throw ResourceError(
        fmt::format("{}: a spacing of {:.3g} mm makes about {:.2g} nodes, which need {:.3g} GB, more "
                    "than is free; a grid.spacing of {:.2g} mm would fit",
                    setup.where("grid.spacing"), spacing * 1e3, nodes,
                    std::max(bytes_on_device(setup, method, nodes), bytes_on_host(setup, nodes)) / 1e9,
                    spacing * 1e3 * std::pow(excess, 1.0 / setup.dimensions) * 1.2));
  }
}

void resolve(Case& setup, Plan& plan, const geometry::Grid& grid, const Context& context) {
  const double spacing = grid.spacing;
  plan.scales = {spacing, plan.timing.step, setup.fluid.density};
  // A short step leaves BGK too little damping, however slow the flow.
  if (!setup.solver.collision && plan.method.collision == lbm::Collision::bgk &&
      setup.fluid.kinematic_viscosity() < 0.03 * plan.scales.viscosity()) {
    plan.method.collision = lbm::default_collision(plan.method.lattice, false);
  }
  setup.solver.lattice = plan.method.lattice;
  setup.solver.walls = plan.method.walls;
  setup.solver.precision = plan.method.precision;
  setup.solver.collision = plan.method.collision;
  setup.solver.turbulence = plan.method.turbulence;
  if (setup.solver.schedule == lbm::Schedule::resident) {
    check_resident(setup, plan, grid, context);
  }
  resolve_time(setup, plan.timing, setup.time.length(plan.period));
  if (setup.output.average_from && plan.timing.steps) {
    check_means(setup, plan, *setup.output.average_from, static_cast<double>(*plan.timing.steps));
  }
  if (setup.fluid.kinematic_viscosity() * plan.timing.step / (spacing * plan.finest_spacing()) > 0.4) {
    setup.warnings.emplace_back(
        "time.step is too long for so viscous a flow, and the walls will slip; remove the key to have it "
        "chosen");
  }
}

double fade(double x) {
  x = std::clamp(x, 0.0, 1.0);
  return 1 - x * x * x * (10 + x * (6 * x - 15));
}

// Above a lattice viscosity of 0.1, the walls' true position starts to depend on it. A thinning fluid is
// thickest where it is least sheared, away from walls, and may go higher there.
double viscous_step(const Fluid& fluid, double spacing) {
  const double viscosity =
      fluid.thinning ? std::max(fluid.viscosity, fluid.thinning->zero_shear / 3) : fluid.viscosity;
  return 0.1 * spacing * spacing * fluid.density / viscosity;
}

// Density must stay within 1% where it enters the answer. In a steady flow with the incompressible
// equilibrium it does not, but filling the lattice to more than 10% would take most of the run.
double sound_for_drop(double drop_over_density, bool unsteady, lbm::Equilibrium equilibrium) {
  return std::sqrt(drop_over_density / (unsteady || equilibrium == lbm::Equilibrium::standard ? 0.01 : 0.1));
}

Timing make_timing(const Case& setup, double spacing, double suggested_step, double peak_speed, double period,
                   int most_pace) {
  const Case::Time& time = setup.time;
  if (time.kept_step) {
    const double length = time.length(period);
    const std::optional<std::int64_t> steps =
        length > 0 ? std::llround(std::min(length / *time.kept_step, 1e12)) : time.steps;
    return {*time.kept_step,
            steps ? std::optional((*steps + most_pace - 1) / most_pace * most_pace) : std::nullopt};
  }
  Timing timing = {time.step.value_or(rounded_down(suggested_step)), time.steps};
  if (const double mach = peak_speed * timing.step / spacing / lbm::sound_speed; mach > 0.3) {
    setup.refuse("time.step",
                 fmt::format("the flow would reach Mach {:.2f} on the lattice, and the limit is "
                             "0.3; use \"{:.3g} us\" or less, or remove the key to have the step chosen",
                             mach, 1e6 * rounded_down(timing.step * 0.3 / mach)));
  }
  const double span = time.duration.value_or(period);
  if (span > 0 && !(time.steps && time.step)) {
    const double multiple = time.step ? 1 : most_pace * lbm::hook_interval;
    const double steps = std::ceil(span / timing.step / multiple * (1 - 1e-9)) * multiple;
    if (steps * time.cycles.value_or(1) > 1e12) {
      throw InputError(
          fmt::format("{}: the run would take {:.2g} steps; check the units in [time], [grid] and the "
                      "inflow",
                      setup.where("time"), steps * time.cycles.value_or(1)));
    }
    timing.step = span / steps;
    if (time.duration || time.cycles) {
      timing.steps = static_cast<std::int64_t>(steps) * time.cycles.value_or(1);
    }
  }
  return timing;
}

}  // namespace bruit::lattice
