// Jobs in order, each done by whichever of a crew's devices is free.
#pragma once

#include "study/crew.hpp"
#include "study/run.hpp"

namespace bruit::study {

// Thrown through a job that was still waiting for its device when a signal came.
struct Stopped {};

// The worker is a whole of one part. `alone` says that no other job holds any of the device's memory.
using Job = std::function<void(std::size_t job, const Worker& worker,
                               const decltype(RunOptions::take_turn)& take_turn, bool alone)>;

// With `overlaps`, which is the default for a GPU, a device has two jobs in hand, which take turns to step. A
// job that throws ResourceError beside another is started again alone. Any other error, and a stop signal,
// ends the queue once the jobs in hand have ended.
void share_out(std::size_t jobs, const Crew& crew, std::optional<bool> overlaps, const Job& job);

}  // namespace bruit::study
