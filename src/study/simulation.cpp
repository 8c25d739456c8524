#include "study/simulation.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "lbm/schedule/resident/core_mesh.hpp"
#include "study/box/box_simulation.hpp"
#include "study/vessel/vessel_simulation.hpp"

namespace bruit::study {
namespace {

void check_resident(const Simulation& simulation, const Worker& worker) {
  const std::optional<std::string> problem =
      worker.team.parts() > 1
          ? R"(the resident schedule keeps the whole lattice on one device; use one, or "auto")"
          : lbm::why_no_mesh(worker.device, simulation.plan().method, simulation.voxels().grid());
  if (problem) {
    throw InputError(fmt::format("{}: solver.schedule: {}",
                                 simulation.plan().resolved.where("solver.schedule"), *problem));
  }
}

}  // namespace

std::unique_ptr<Simulation> plan_simulation(const Case& setup, const Worker& worker) {
  std::unique_ptr<Simulation> simulation;
  if (setup.box) {
    simulation = std::make_unique<BoxSimulation>(plan_box(setup, worker));
  } else {
    simulation = std::make_unique<VesselSimulation>(plan_vessel(setup, worker));
  }
  if (setup.solver.schedule == lbm::Schedule::resident) {
    check_resident(*simulation, worker);
  }
  return simulation;
}

// With a hook between all steps some schedules are never tried, so there is a limit.
void finish_tuning(Simulation& simulation) {
  constexpr int stretch = 32;
  do {
    simulation.advance(stretch);
  } while (simulation.solver().is_tuning() && simulation.steps() < 32 * stretch && !simulation.failed());
}

}  // namespace bruit::study
