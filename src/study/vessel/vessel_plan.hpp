// From a vessel's case to its grid, time step and method.
#pragma once

#include "blood/examiner.hpp"
#include "blood/forecast.hpp"
#include "blood/vessel_grid.hpp"
#include "study/load_shape.hpp"
#include "study/simulation.hpp"

namespace bruit::study {

struct VesselPlan {
  Plan plan;
  blood::Vessel vessel;
  blood::Forecast forecast;
  blood::VesselGrid grid;
  blood::Examination examination;
};

// Throws InputError if the fluid is blood and the shape is too large to be its vessel.
LoadedShape load_checked_vessel(const Case& setup);

VesselPlan plan_vessel(const Case& setup, const Worker& worker);

}  // namespace bruit::study
