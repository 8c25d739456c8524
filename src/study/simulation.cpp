#include "study/simulation.hpp"

#include "study/box/box_simulation.hpp"
#include "study/vessel/vessel_simulation.hpp"

namespace bruit::study {

std::unique_ptr<Simulation> plan_simulation(const Case& setup, double device_bytes) {
  if (setup.box) {
    return std::make_unique<BoxSimulation>(plan_box(setup, device_bytes));
  }
  return std::make_unique<VesselSimulation>(plan_vessel(setup, device_bytes));
}

}  // namespace bruit::study
