#include "compute/launch.cuh"
#include "lbm/dispatch.hpp"
#include "lbm/layout/node.cuh"
#include "lbm/schedule/plain.hpp"
#include "lbm/update.hpp"

namespace bruit::lbm {
namespace {

constexpr int block_size = 128;

template <class L, class Real>
constexpr int resident_blocks = sizeof(Real) == 8 ? 4 : 7;

template <class L, Collision collision, class Real, bool odd>
__global__ void __launch_bounds__(block_size, resident_blocks<L, Real>)
    plain_kernel(const __grid_constant__ StepView<Real> view) {
  // Odd steps sweep backwards, and so start among the nodes that the last step left in the cache.
  const unsigned block = odd ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const auto node = static_cast<NodeId>(block * block_size + threadIdx.x);
  if (node >= view.layout.first && node < view.layout.end) {
    update<L, collision>(Node<L, Real, odd>(view, node), view);
  }
}

}  // namespace

void step_plain_on_gpu(const compute::Device& device, const State& state, bool odd) {
  with_kernel(state.method, [&]<class L, Collision collision, class Real>() {
    const auto kernel =
        odd ? plain_kernel<L, collision, Real, true> : plain_kernel<L, collision, Real, false>;
    compute::launch(device, kernel, state.layout.end, block_size, StepView<Real>(state));
  });
}

}  // namespace bruit::lbm
