// A symmetric case keeps a symmetric flow, even where that is unstable and no real flow would. So the wake of
// each obstacle is stirred once, with a small vortex. It dies away unless the obstacle sheds.
#pragma once

#include "lbm/solver.hpp"
#include "models/box/plan.hpp"

namespace bruit::box {

// When the wakes have formed, and long before the run may stop. It is a multiple of `interval`.
std::int64_t stirring_step(const Plan& plan, std::int64_t interval);

// Of the part's own nodes.
std::vector<lbm::Nudge> wake_vortices(const Plan& plan, const lbm::Survey& survey);

}  // namespace bruit::box
