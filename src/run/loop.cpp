#include "run/loop.hpp"

#include <algorithm>

#include "compute/stopwatch.hpp"

namespace bruit {
namespace {

void sample_if_due(Monitor* monitor, std::int64_t before, std::int64_t step) {
  if (monitor != nullptr && monitor->next_sample(before) <= step) {
    monitor->sample();
  }
}

// Steps to the monitors' next sample, or to `last` if that comes first. Says whether the flow has moved on.
bool step_to_next_sample(Simulation& simulation, const std::vector<Monitor*>& monitors, std::int64_t last) {
  const std::int64_t now = simulation.steps();
  for (const Monitor* monitor : monitors) {
    last = std::min(last, monitor->next_sample(now));
  }
  simulation.advance(last - now);
  if (simulation.has_failed() || simulation.steps() == now) {
    return false;
  }
  for (Monitor* monitor : monitors) {
    sample_if_due(monitor, now, simulation.steps());
  }
  return true;
}

}  // namespace

double solve(Simulation& simulation, const parallel::Team& team, const std::function<bool()>& goes_on,
             Monitor* frames) {
  constexpr std::int64_t longest_stride = 256;
  const std::vector<Monitor*> monitors = simulation.monitors();
  const std::int64_t first = simulation.steps();
  if (first == 0 && !simulation.has_failed()) {
    std::ranges::for_each(monitors, [](Monitor* monitor) { sample_if_due(monitor, -1, 0); });
    sample_if_due(frames, -1, 0);
  }
  double seconds = 0;
  std::int64_t stride = goes_on ? 4 : longest_stride;
  while (!simulation.has_failed() && !simulation.has_ended() && (!goes_on || goes_on())) {
    const std::int64_t before = simulation.steps();
    const std::int64_t frame = frames != nullptr ? frames->next_sample(before) : never;
    const compute::Stopwatch watch;
    const bool has_moved =
        step_to_next_sample(simulation, monitors, std::min(frame, simulation.next_pause(stride)));
    seconds += team.largest(watch.seconds());
    sample_if_due(has_moved ? frames : nullptr, before, simulation.steps());
    while (stride < longest_stride &&
           4 * static_cast<double>(stride) * seconds < static_cast<double>(simulation.steps() - first)) {
      stride *= 2;
    }
  }
  return seconds;
}

void take_steps(Simulation& simulation, std::int64_t count) {
  const std::vector<Monitor*> monitors = simulation.monitors();
  const std::int64_t last = simulation.steps() + count;
  while (simulation.steps() < last && step_to_next_sample(simulation, monitors, last)) {
  }
}

}  // namespace bruit
