// Runs a task, a small object with a BRUIT_INLINE call operator, on any device.
//
// The GPU forms are defined in launch.cuh. A thin .cu file instantiates them for each task.
#pragma once

#include <algorithm>
#include <cstdint>

#include "compute/built_with.hpp"
#include "compute/device.hpp"
#include "compute/tally.hpp"

namespace bruit::compute {

// A tally's items come in runs of this many, and all of a run go to one total.
inline constexpr int tally_run = 32;

template <class Task>
void for_each_on_gpu(const Device& device, std::int64_t count, const Task& task);

template <class Task>
void tally_on_gpu(const Device& device, std::int64_t count, const Task& task, Tally* totals);

template <class Task>
void in_phases_on_gpu(const Device& device, int count, const Task& task);

// Queues task(phase, i) for a few items. Each of the Task::phases is over before the next begins.
template <class Task>
void in_phases(const Device& device, int count, const Task& task) {
  if constexpr (built_with_cuda) {
    if (device.is_gpu()) {
      return in_phases_on_gpu(device, count, task);
    }
  }
  for (int k = 0; k < Task::phases * count; ++k) {
    task(k / count, k % count);
  }
}

// Queues task(i) for each i below count.
template <class Task>
void for_each(const Device& device, std::int64_t count, const Task& task) {
  if constexpr (built_with_cuda) {
    if (device.is_gpu()) {
      return for_each_on_gpu(device, count, task);
    }
  }
#pragma omp parallel for num_threads(device.threads()) if (count > 256)
  for (std::int64_t i = 0; i < count; ++i) {
    task(i);
  }
}

// Queues the addition of each task(i) to totals[task.total(run)], where run = i / tally_run.
template <class Task>
void tally(const Device& device, std::int64_t count, const Task& task, Tally* totals) {
  if constexpr (built_with_cuda) {
    if (device.is_gpu()) {
      return tally_on_gpu(device, count, task, totals);
    }
  }
  const std::int64_t runs = (count + tally_run - 1) / tally_run;
#pragma omp parallel num_threads(device.threads()) if (count > 256)
  {
    Tally pending;
    int total = 0;
    const auto flush = [&] {
#pragma omp critical(bruit_tally)
      totals[total].add(pending);
      pending = {};
    };
#pragma omp for nowait
    for (std::int64_t run = 0; run < runs; ++run) {
      if (task.total(run) != total) {
        flush();
        total = task.total(run);
      }
      for (std::int64_t i = run * tally_run; i < std::min(count, (run + 1) * tally_run); ++i) {
        pending.add(task(i));
      }
    }
    flush();
  }
}

}  // namespace bruit::compute
