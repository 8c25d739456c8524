// Launches of the GPU's step kernel. They exist only when built_with_cuda.
#pragma once

#include "lbm/schedule/wavefront.hpp"

namespace bruit::lbm {

// A wavefront's sweep, or with no jobs one plain step of the given parity on a run of tiles.
struct GpuWork {
  WaveView wave;
  bool odd = false;
  std::int32_t first_tile = 0;
  std::int32_t tiles = 0;
};

template <int links>
void launch_step_kernel(const compute::Device& device, const State& state, const GpuWork& work);

// A template, or the .cu file of each lattice would compile the kernels of all.
template <class Work = GpuWork>
void step_on_gpu(const compute::Device& device, const State& state, const Work& work) {
  with_stencil(state.method.lattice, [&]<class L>(L) { launch_step_kernel<L::q>(device, state, work); });
}

}  // namespace bruit::lbm
