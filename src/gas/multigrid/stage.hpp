// Runs one of the multigrid's tasks over a grid, on any device.
#pragma once

#include <variant>

#include "gas/multigrid/tasks.hpp"

namespace bruit::gas {

template <class Real>
using Stage = std::variant<DistributeChanges<Real, Field<Real>>, DistributeChanges<Real, CoarseField<Real>>,
                           GatherChanges<Real>, InterpolateChanges<Real, CoarseField<Real>>,
                           InterpolateChanges<Real, Field<Real>>>;

// Queues it for every item of every active case.
template <class Real>
void run_stage(const compute::Device& device, const Stage<Real>& stage, int cases, int items);

// Each exists only in a build for its kind of device.
template <class Real>
void run_stage_on_gpu(const compute::Device& device, const Stage<Real>& stage, int cases, int items);
template <class Real>
void run_items_avx2(const Stage<Real>& stage, int which_case, int first, int end);

// The copy of the task cannot be changed by what it writes, so it stays in registers.
template <std::size_t index = 0, class Real>
BRUIT_INLINE void run_items(const Stage<Real>& stage, int which_case, int first, int end) {
  if (const auto* found = std::get_if<index>(&stage)) {
    const auto task = *found;
    const int last = task.cycle.freestreams[which_case].active ? end : first;
    for (int item = first; item < last; ++item) {
      task(which_case, item);
    }
  } else if constexpr (index + 1 < std::variant_size_v<Stage<Real>>) {
    run_items<index + 1>(stage, which_case, first, end);
  }
}

}  // namespace bruit::gas
