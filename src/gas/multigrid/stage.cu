#include "compute/launch.cuh"
#include "gas/multigrid/stage.hpp"

namespace bruit::gas {
namespace {

template <class Task>
__global__ void stage_kernel(const __grid_constant__ Task task, int items) {
  if (compute::thread_index() < items && task.cycle.freestreams[blockIdx.y].active) {
    task(blockIdx.y, static_cast<int>(compute::thread_index()));
  }
}

}  // namespace

template <class Real>
void run_stage_on_gpu(const compute::Device& device, const Stage<Real>& stage, int cases, int items) {
  constexpr int block = 128;
  const auto stream = static_cast<cudaStream_t>(device.stream());
  std::visit(
      [&](const auto& task) {
        stage_kernel<<<dim3(items / block + 1, cases), block, 0, stream>>>(task, items);
      },
      stage);
  compute::cuda::check_launch();
}

template void run_stage_on_gpu(const compute::Device&, const Stage<float>&, int, int);
template void run_stage_on_gpu(const compute::Device&, const Stage<double>&, int, int);

}  // namespace bruit::gas
