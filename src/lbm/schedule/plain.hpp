// The plain schedule: every node takes one step before any takes the next.
#pragma once

#include "compute/device.hpp"
#include "lbm/layout/slab.hpp"
#include "lbm/layout/state.hpp"

namespace bruit::lbm {

// A range of nodes starts at a multiple of this, and ends at one or with the part.
inline constexpr NodeId range_granule = 128;

// Queues `count` steps of these nodes, of which the first is step number `first`.
void step_plain(const compute::Device& device, const State& state, NodeRange nodes, std::int64_t first,
                int count);

}  // namespace bruit::lbm
