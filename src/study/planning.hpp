// Steps that every kind of lattice case takes on the way to its Plan.
#pragma once

#include "study/simulation.hpp"

namespace bruit::study {

// The case's own choices, and the defaults for the rest.
lbm::Method choose_method(const Case& setup, double reynolds, double cell_reynolds);

// Throws ResourceError, naming a spacing that would fit.
void check_memory(const Case& setup, const lbm::Method& method, double nodes, double spacing,
                  const Worker& worker);

// Writes the plan's choices into its resolved case, and refuses output that they make impossible.
void resolve(Plan& plan, double spacing);

}  // namespace bruit::study
