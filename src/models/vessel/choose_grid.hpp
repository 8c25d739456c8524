// The spacing and the refined zones that a vessel's case asks for, or leaves to the run.
#pragma once

#include "models/vessel/case/case.hpp"
#include "models/vessel/circulation/forecast.hpp"
#include "run/context.hpp"

namespace bruit::vessel {

bool may_have_levels(const Case& setup);

// Gives the case its spacing, and a ladder's first grid its zones.
void choose_spacing_and_zones(Case& setup, const Vessel& vessel, const Forecast& forecast);

// The ladder's, and those of the case's regions. Throws InputError for a region that cannot be refined.
std::vector<geometry::Zone> all_zones(const Case& setup, const Vessel& vessel, const lbm::Method& method,
                                      const Context& context);

}  // namespace bruit::vessel
