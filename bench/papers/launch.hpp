// Runs a task as compute::for_each does, but with a chosen number of threads a block.
#pragma once

#include <array>
#include <cstdint>

#include "compute/built_with.hpp"
#include "compute/device.hpp"

namespace bruit::papers {

inline constexpr std::array block_sizes = {64, 128, 256, 512, 1024};

struct Launch {
  compute::Device device;
  int block = 0;  // on a GPU, one of block_sizes
};

template <class Task>
void run_on_gpu(const Launch& launch, std::int64_t count, const Task& task);

template <class Task>
void run(const Launch& launch, std::int64_t count, const Task& task) {
  if constexpr (compute::built_with_cuda) {
    if (launch.device.is_gpu()) {
      return run_on_gpu(launch, count, task);
    }
  }
  // Short runs dealt out in turn, since the fluid may lie in a small part of the box.
#pragma omp parallel for num_threads(launch.device.threads()) schedule(static, 4096)
  for (std::int64_t i = 0; i < count; ++i) {
    task(i);
  }
}

}  // namespace bruit::papers
