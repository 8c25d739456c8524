// The product's update() in a kernel with one thread to a node and one launch to a step.
#pragma once

#include "lbm/layout/state.hpp"
#include "papers/launch.hpp"

namespace bruit::papers {

// Queues an even number of steps on a GPU, of D3Q15 and BGK in FP64 with the standard equilibrium.
void advance_plainly(const Launch& launch, const lbm::State& state, int steps);

}  // namespace bruit::papers
