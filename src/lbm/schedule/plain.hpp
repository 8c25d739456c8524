// The plain schedule: every node takes one step before any takes the next.
#pragma once

#include "compute/device.hpp"
#include "lbm/state.hpp"

namespace bruit::lbm {

// Queues `count` steps, of which the first is step number `first`.
void step_plain(const compute::Device& device, const State& state, std::int64_t first, int count);

}  // namespace bruit::lbm
