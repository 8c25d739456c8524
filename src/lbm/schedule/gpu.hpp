// Launches of the GPU's step kernel. They exist only when built_with_cuda.
#pragma once

#include "lbm/schedule/wavefront.hpp"

namespace bruit::lbm {

// A wavefront's sweep, or with no jobs one plain step of the given parity.
struct GpuWork {
  WaveView wave;
  bool odd = false;
};

// Most runs use none of these: a body force, the standard equilibrium, a thinning fluid, Zou-He sides.
// As run-time switches they cost a third of the speed in spilled registers, so a lean kernel leaves them out.
template <bool lean>
void launch_step_kernel(const compute::Device& device, const State& state, const GpuWork& work);

inline void step_on_gpu(const compute::Device& device, const State& state, const GpuWork& work) {
  const bool lean = !state.forced && state.method.equilibrium == Equilibrium::incompressible && state.rheology == nullptr &&
                    state.layout.sides == nullptr;
  lean ? launch_step_kernel<true>(device, state, work) : launch_step_kernel<false>(device, state, work);
}

}  // namespace bruit::lbm
