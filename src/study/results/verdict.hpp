// Whether a run's results can be believed.
#pragma once

#include "study/simulation.hpp"

namespace bruit::study {

// Copies the plan's figures into the summary, and sets its status and warnings from its checks.
void give_verdict(Summary& summary, const Plan& plan, const Convergence& convergence);

}  // namespace bruit::study
