#include "study/planning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "lbm/default_method.hpp"
#include "lbm/solver.hpp"

namespace bruit::study {
namespace {

// A run that is cut off by a number of steps may be meant to be resumed.
void check_means(Plan& plan, double from, double steps) {
  const double averaged = steps - from / plan.timing.step;
  if (plan.period > 0 ? averaged + 0.5 > plan.period / plan.timing.step : averaged > 32) {
    return;
  }
  const std::string message = fmt::format(
      "{}: output.average_from: {}; start earlier, or run for longer",
      plan.resolved.where("output.average_from"),
      plan.period > 0
          ? fmt::format("means cover whole cycles of {:.4g} s, and the run ends before one is over",
                        plan.period)
          : "the run ends before there is anything to average");
  if (!plan.resolved.time.steps) {
    throw InputError(message);
  }
  plan.warnings.push_back(message);
}

}  // namespace

lbm::Method choose_method(const Case& setup, double reynolds, double cell_reynolds) {
  const Case::Solver& solver = setup.solver;
  return {solver.lattice,
          solver.collision.value_or(lbm::default_collision(reynolds, cell_reynolds)),
          solver.turbulence.value_or(lbm::default_turbulence(reynolds, cell_reynolds)),
          solver.precision,
          solver.schedule,
          solver.equilibrium,
          solver.walls,
          solver.memory,
          solver.resident.value_or(lbm::MeshSettings{})};
}

void check_memory(const Case& setup, const lbm::Method& method, double nodes, double spacing,
                  const Worker& worker) {
  const double parts = worker.team.parts();
  const double device_bytes = static_cast<double>(worker.device.free_bytes()) / worker.on_device * parts;
  const double host_bytes = static_cast<double>(compute::Device::cpu().free_bytes()) / worker.on_host * parts;
  const double needed = lbm::estimated_bytes(method, nodes) +
                        (setup.output.average_from ? 2 * nodes * sizeof(lbm::NodeFlow) : 0);
  const double needed_on_host = nodes * (setup.output.fields ? 180 : 20);
  const double excess =
      std::max({needed / device_bytes, needed_on_host / host_bytes, nodes / parts / geometry::most_nodes});
  if (excess > 1) {
    throw ResourceError(
        fmt::format("{}: a spacing of {:.3g} mm makes about {:.2g} nodes, which need {:.3g} GB, more "
                    "than is free; a grid.spacing of {:.2g} mm would fit",
                    setup.where("grid.spacing"), spacing * 1e3, nodes, std::max(needed, needed_on_host) / 1e9,
                    spacing * 1e3 * std::pow(excess, 1.0 / setup.dimensions()) * 1.2));
  }
}

void resolve(Plan& plan, double spacing) {
  Case& setup = plan.resolved;
  setup.spacing = spacing;
  setup.time.step = plan.timing.step;
  // A short step leaves BGK too little damping, however slow the flow.
  if (!setup.solver.collision && setup.fluid.kinematic_viscosity() < 0.03 * plan.scales().viscosity()) {
    plan.method.collision = lbm::Collision::regularised;
  }
  setup.solver.collision = plan.method.collision;
  setup.solver.turbulence = plan.method.turbulence;
  if (setup.output.interval && *setup.output.interval < plan.timing.step * (1 - 1e-6)) {
    throw InputError(
        fmt::format("{}: output.fields: this is shorter than the time step of {:.3g} us; use a longer "
                    "interval",
                    setup.where("output.fields"), plan.timing.step * 1e6));
  }
  if (setup.output.average_from && plan.timing.steps) {
    check_means(plan, *setup.output.average_from, static_cast<double>(*plan.timing.steps));
  }
  if (const double asked = setup.time.length(plan.period) / plan.timing.step;
      setup.time.kept_step && std::abs(asked - std::round(asked)) > 1e-3) {
    plan.warnings.push_back(
        fmt::format("a resumed run keeps its time step, so this one ends at the nearest step, {:.9g} s",
                    std::round(asked) * plan.timing.step));
  }
  if (setup.fluid.kinematic_viscosity() * plan.timing.step / (spacing * spacing) > 0.4) {
    plan.warnings.emplace_back(
        "time.step is too long for so viscous a flow, and the walls will slip; remove the key to have it "
        "chosen");
  }
}

}  // namespace bruit::study
