#include "lbm/schedule/plain.hpp"

#include <algorithm>

#include "compute/built_with.hpp"
#include "compute/denormals.hpp"
#include "lbm/schedule/gpu.hpp"
#include "lbm/schedule/sweep.hpp"

namespace bruit::lbm {

void step_plain(const compute::Device& device, const State& state, NodeRange nodes, std::int64_t first,
                int count) {
  static_assert(range_granule == Wavefront::gpu_tile_size);
  const NodeId begin = std::max(nodes.first, state.layout.first / range_granule * range_granule);
  const NodeId end = nodes.end;
  if (begin >= end) {
    return;
  }
  if constexpr (compute::built_with_cuda) {
    if (device.is_gpu()) {
      for (std::int64_t step = first; step < first + count; ++step) {
        step_on_gpu(device, state,
                    {{}, step % 2 == 1, begin / range_granule, (end - begin - 1) / range_granule + 1});
      }
      return;
    }
  }
  const Sweep sweep = choose_sweep(state.method, device.simd());
  // Several tiles for each thread even out the cost of boundaries; a thread keeps its tiles, and their pages.
  const NodeId tile = ((end - begin) / (4 * device.threads() * group_size) + 1) * group_size;
#pragma omp parallel num_threads(device.threads())
  {
    const compute::FlushDenormals flush;
    for (std::int64_t step = first; step < first + count; ++step) {
#pragma omp for schedule(static, 1)
      for (NodeId start = begin; start < end; start += tile) {
        sweep(state, start, std::min(start + tile, end), step % 2 == 1);
      }
    }
  }
}

}  // namespace bruit::lbm
