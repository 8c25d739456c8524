// A task that reads nodes serves every lattice and precision, and so takes the registers of the largest. The
// default method gets a kernel of its own, of which several times as many threads run at once.
#pragma once

#include "compute/launch.cuh"
#include "lbm/node/reader.hpp"

namespace bruit::lbm {

template <class Task>
struct Usual : Task {
  __device__ __forceinline__ auto operator()(std::int64_t index) const {
    Task task = *this;
    task.reader = task.reader.usual();
    return task(index);
  }
};

template <class Task>
concept ReadsNodes = requires(Task task) {
  task.reader.is_usual();
};

template <ReadsNodes Task, class Start>
void with_form(const Task& task, Start start) {
  task.reader.is_usual() ? start(Usual<Task>{task}) : start(task);
}

}  // namespace bruit::lbm
