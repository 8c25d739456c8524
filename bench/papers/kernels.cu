#include "compute/launch.cuh"
#include "lbm/layout/node.cuh"
#include "lbm/node/update.hpp"
#include "papers/channel_tasks.hpp"
#include "papers/plain_kernel.hpp"
#include "papers/two_copies_tasks.hpp"

namespace bruit::papers {

// The bound lets the compiler fit the registers to each size of block.
template <int block, class Task>
__global__ void __launch_bounds__(block) task_kernel(std::int64_t count, const __grid_constant__ Task task) {
  if (compute::thread_index() < count) {
    task(compute::thread_index());
  }
}

template <class Task, int choice = 0>
void launch_task(const Launch& launch, std::int64_t count, const Task& task) {
  constexpr int block = block_sizes[choice];
  if (launch.block == block) {
    compute::launch(launch.device, task_kernel<block, Task>, count, block, count, task);
  } else if constexpr (choice + 1 < block_sizes.size()) {
    launch_task<Task, choice + 1>(launch, count, task);
  }
}

template <class Task>
void run_on_gpu(const Launch& launch, std::int64_t count, const Task& task) {
  launch_task(launch, count, task);
}

template <bool odd>
struct Update {
  lbm::StepView<double> given;

  __device__ __forceinline__ void operator()(std::int64_t node) const {
    // The paper's kernels have these choices compiled in too.
    lbm::StepView<double> view = given;
    view.standard = true;
    view.forced = false;
    view.viscosity_varies = false;
    view.layout.sides = nullptr;
    const lbm::Node<D3Q15, double> access(view, static_cast<lbm::NodeId>(node), odd, false);
    lbm::update<D3Q15, lbm::Collision::bgk>(access, view);
  }
};

void advance_plainly(const Launch& launch, const lbm::State& state, int steps) {
  const lbm::StepView<double> view(state);
  for (int step = 0; step < steps; step += 2) {
    run_on_gpu(launch, state.layout.end, Update<false>{view});
    run_on_gpu(launch, state.layout.end, Update<true>{view});
  }
}

template void run_on_gpu(const Launch&, std::int64_t, const BasicMoments&);
template void run_on_gpu(const Launch&, std::int64_t, const BasicCollide&);
template void run_on_gpu(const Launch&, std::int64_t, const BasicStream&);
template void run_on_gpu(const Launch&, std::int64_t, const BasicBounce&);
template void run_on_gpu(const Launch&, std::int64_t, const IndirectCollide&);
template void run_on_gpu(const Launch&, std::int64_t, const IndirectStream&);

}  // namespace bruit::papers

namespace bruit::compute {

using papers::ChannelTask;
using papers::Linear;
using papers::Stage;
using papers::Subscript;

template void for_each_on_gpu(const Device&, std::int64_t, const papers::ListFlow&);
template void for_each_on_gpu(const Device&, std::int64_t, const papers::ListChannelFlow&);
template void for_each_on_gpu(const Device&, std::int64_t, const ChannelTask<Linear, Stage::collide>&);
template void for_each_on_gpu(const Device&, std::int64_t, const ChannelTask<Linear, Stage::copy>&);
template void for_each_on_gpu(const Device&, std::int64_t, const ChannelTask<Linear, Stage::stream>&);
template void for_each_on_gpu(const Device&, std::int64_t, const ChannelTask<Linear, Stage::calculate>&);
template void for_each_on_gpu(const Device&, std::int64_t, const ChannelTask<Subscript, Stage::collide>&);
template void for_each_on_gpu(const Device&, std::int64_t, const ChannelTask<Subscript, Stage::copy>&);
template void for_each_on_gpu(const Device&, std::int64_t, const ChannelTask<Subscript, Stage::stream>&);
template void for_each_on_gpu(const Device&, std::int64_t, const ChannelTask<Subscript, Stage::calculate>&);

}  // namespace bruit::compute
