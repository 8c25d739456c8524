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

// `lean` is State::is_lean().
template <bool lean>
void launch_step_kernel(const compute::Device& device, const State& state, const GpuWork& work);

inline void step_on_gpu(const compute::Device& device, const State& state, const GpuWork& work) {
  state.is_lean() ? launch_step_kernel<true>(device, state, work)
                  : launch_step_kernel<false>(device, state, work);
}

}  // namespace bruit::lbm
