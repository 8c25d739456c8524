// Whether a run's results can be believed.
#pragma once

#include "study/simulation.hpp"

namespace bruit::study {

// Past these, a run warns.
inline constexpr double most_mach = 0.3;
inline constexpr double most_imbalance = 0.02;       // also of the leak through the walls
inline constexpr double fewest_cells_across = 9.95;  // which is shown as 10.0
inline constexpr double fewest_layer_cells = 1.8;
inline constexpr double most_eddy_share = 0.05;  // of the viscosity, at the mean wall shear

// Copies the plan's figures into the summary, and sets its status and warnings from its checks.
void give_verdict(Summary& summary, const Plan& plan, const Convergence& convergence);

}  // namespace bruit::study
