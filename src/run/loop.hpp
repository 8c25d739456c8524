// The one loop, which steps every model and has its monitors sample.
#pragma once

#include <functional>

#include "run/model.hpp"

namespace bruit {

// Steps to the end, and gives the seconds spent on that. `goes_on` is asked about twice a second, at steps
// from which the run could be resumed, and all parts must answer alike. `frames` samples after the
// simulation's own monitors, and is not timed.
double solve(Simulation& simulation, const parallel::Team& team, const std::function<bool()>& goes_on = {},
             Monitor* frames = nullptr);

// The same for a number of steps, whether or not the simulation would end before.
void take_steps(Simulation& simulation, std::int64_t count);

}  // namespace bruit
