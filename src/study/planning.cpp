#include "study/planning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "lbm/default_method.hpp"
#include "lbm/solver.hpp"

namespace bruit::study {

lbm::Method choose_method(const Case& setup, double reynolds, double cell_reynolds) {
  const Case::Solver& solver = setup.solver;
  return {solver.lattice,
          solver.collision.value_or(lbm::default_collision(reynolds, cell_reynolds)),
          solver.turbulence.value_or(lbm::default_turbulence(reynolds, cell_reynolds)),
          solver.precision,
          solver.schedule,
          solver.equilibrium,
          solver.walls,
          solver.memory};
}

void check_memory(const Case& setup, const lbm::Method& method, double nodes, double spacing,
                  double device_bytes) {
  const double host_bytes = static_cast<double>(compute::Device::cpu().free_bytes());
  const double needed =
      lbm::estimated_bytes(method, nodes) + (setup.output.average_from ? nodes * sizeof(lbm::NodeFlow) : 0);
  const double needed_on_host = nodes * (setup.output.fields ? 180 : 20);
  const double excess =
      std::max({needed / device_bytes, needed_on_host / host_bytes, nodes / geometry::most_nodes});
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
  if (const std::optional<double> from = setup.output.average_from;
      from && plan.timing.steps && *from >= static_cast<double>(*plan.timing.steps - 32) * plan.timing.step) {
    throw InputError(
        fmt::format("{}: output.average_from: the run ends before there is anything to average; start "
                    "earlier, or run for longer",
                    setup.where("output.average_from")));
  }
  if (setup.fluid.kinematic_viscosity() * plan.timing.step / (spacing * spacing) > 0.4) {
    plan.warnings.emplace_back(
        "time.step is too long for so viscous a flow, and the walls will slip; remove the key to have it "
        "chosen");
  }
}

}  // namespace bruit::study
