// The GPU forms of launch.hpp.
#pragma once

#include "compute/cuda.hpp"
#include "compute/launch.hpp"

namespace bruit::compute {

template <class... Parameters, class... Arguments>
void launch(const Device& device, void (*kernel)(Parameters...), std::int64_t threads, int block,
            const Arguments&... arguments) {
  if (threads > 0) {
    const auto blocks = static_cast<unsigned>((threads + block - 1) / block);
    kernel<<<blocks, block, 0, static_cast<cudaStream_t>(device.stream())>>>(arguments...);
    cuda::check_launch();
  }
}

// For blocks that wait for each other. The driver refuses the launch unless all can run at once.
template <class... Parameters>
void launch_together(const Device& device, void (*kernel)(Parameters...), int blocks, int block,
                     std::size_t shared_bytes, Parameters... arguments) {
  const auto stream = static_cast<cudaStream_t>(device.stream());
  void* addresses[] = {&arguments...};
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       static_cast<int>(device.local_bytes()));
  cudaLaunchCooperativeKernel(kernel, blocks, block, addresses, shared_bytes, stream);
  cuda::check_launch();
}

__device__ inline std::int64_t thread_index() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class Task>
__global__ void for_each_kernel(std::int64_t count, Task task) {
  if (thread_index() < count) {
    task(thread_index());
  }
}

template <class Task>
__global__ void phases_kernel(int count, Task task) {
  each<Task::phases>([&]<int phase>() {
    for (int i = static_cast<int>(threadIdx.x); i < count; i += static_cast<int>(blockDim.x)) {
      task(phase, i);
    }
    __syncthreads();
  });
}

template <class Task>
__global__ void tally_kernel(std::int64_t count, Task task, Tally* totals) {
  const std::int64_t i = thread_index();
  Tally mine = i < count ? task(i) : Tally{};
  for (int distance = tally_run / 2; distance > 0; distance /= 2) {
    Tally other;
    for (int which = 0; which < Tally::sum_count; ++which) {
      other.sums[which] = __shfl_down_sync(~0U, mine.sums[which], distance);
    }
    other.peak = __shfl_down_sync(~0U, mine.peak, distance);
    mine.add(other);
  }
  if (i % tally_run == 0 && i < count) {
    Tally& total = totals[task.total(i / tally_run)];
    for (int which = 0; which < Tally::sum_count; ++which) {
      if (mine.sums[which] != 0) {
        atomicAdd(reinterpret_cast<unsigned long long*>(&total.sums[which]), mine.sums[which]);
      }
    }
    if (mine.peak != 0) {
      atomicMax(reinterpret_cast<unsigned long long*>(&total.peak), mine.peak);
    }
  }
}

// A short task is over sooner if each of its warps has a multiprocessor to itself.
inline int block_for(const Device& device, std::int64_t count) {
  return count < 256 * device.threads() ? 32 : 128;
}

// A task's own namespace may overload this, and call `start` with a form of it that needs fewer registers.
template <class Task, class Start>
void with_form(const Task& task, Start start) {
  start(task);
}

template <class Task>
void for_each_on_gpu(const Device& device, std::int64_t count, const Task& task) {
  with_form(task, [&]<class Form>(const Form& form) {
    launch(device, for_each_kernel<Form>, count, block_for(device, count), count, form);
  });
}

template <class Task>
void in_phases_on_gpu(const Device& device, int count, const Task& task) {
  launch(device, phases_kernel<Task>, 32, 32, count, task);
}

template <class Task>
void tally_on_gpu(const Device& device, std::int64_t count, const Task& task, Tally* totals) {
  with_form(task, [&]<class Form>(const Form& form) {
    launch(device, tally_kernel<Form>, count, block_for(device, count), count, form, totals);
  });
}

}  // namespace bruit::compute
