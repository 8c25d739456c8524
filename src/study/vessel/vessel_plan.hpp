// From a vessel's case to its grid, time step and method.
#pragma once

#include "blood/forecast.hpp"
#include "blood/vessel_grid.hpp"
#include "study/simulation.hpp"

namespace bruit::study {

struct VesselPlan {
  Plan plan;
  blood::Vessel vessel;
  blood::Forecast forecast;
  blood::VesselGrid grid;
};

VesselPlan plan_vessel(const Case& setup, const Worker& worker);

}  // namespace bruit::study
