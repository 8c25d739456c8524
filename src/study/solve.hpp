// Steps a simulation to its end, and judges the outcome.
#pragma once

#include <functional>

#include "study/recorder.hpp"

namespace bruit::study {

struct Observer {
  std::function<void(std::int64_t done, std::int64_t expected)> progress;
  // At the start, at each of the case's field intervals, and at the end, as [output] asks.
  std::function<void(double time)> frame;
};

// A guess, if the run stops by itself.
std::int64_t expected_steps(const Plan& plan);

// The simulation has been started. The summary lacks only the device's name and the set-up time.
Summary solve(Simulation& simulation, Recorder& recorder, const Observer& observer = {});

}  // namespace bruit::study
