#include "study/simulation.hpp"

#include "study/box/box_simulation.hpp"
#include "study/vessel/vessel_simulation.hpp"

namespace bruit::study {

std::unique_ptr<Simulation> plan_simulation(const Case& setup, const Worker& worker) {
  if (setup.box) {
    return std::make_unique<BoxSimulation>(plan_box(setup, worker));
  }
  return std::make_unique<VesselSimulation>(plan_vessel(setup, worker));
}

}  // namespace bruit::study
