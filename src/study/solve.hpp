// Steps a simulation to its end, and judges the outcome.
#pragma once

#include <functional>

#include "study/recorder.hpp"

namespace bruit::study {

struct Observer {
  std::function<void(std::int64_t done, std::int64_t expected)> progress;
  // At the start, at each of the case's field intervals, and at the end, as [output] asks.
  // The last may repeat the time of the one before.
  std::function<void(double time)> frame;
  // Asked about twice a second, at moments from which the run could be resumed. All parts must answer alike.
  std::function<bool()> interrupts;
  // At the last such moment, unless the flow has failed or the run was interrupted.
  std::function<void()> ending;
};

// A guess, if the run stops by itself.
std::int64_t expected_steps(const Plan& plan);

// The simulation has been started, and perhaps restored. The summary lacks only the device's name and the
// set-up time.
Summary solve(Simulation& simulation, Recorder& recorder, const Observer& observer = {});

}  // namespace bruit::study
