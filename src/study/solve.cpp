#include "study/solve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "compute/stopwatch.hpp"
#include "study/results/verdict.hpp"

namespace bruit::study {
namespace {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t batch = 256;
constexpr int most_cycles = 30;
constexpr int most_developments = 30;

std::int64_t steps_in(const Plan& plan, double time) {
  return std::llround(time / plan.timing.step);
}

std::int64_t whole_batches(std::int64_t steps) {
  return (steps / batch + 1) * batch;
}

// The next step after `now` at which to ask whether the run may stop.
std::int64_t next_judgement(const Plan& plan, std::int64_t now) {
  if (plan.timing.steps) {
    return *plan.timing.steps;
  }
  if (plan.period > 0) {
    return (now / steps_in(plan, plan.period) + 1) * steps_in(plan, plan.period);
  }
  return whole_batches(std::max(steps_in(plan, plan.developed), now + now / 16));
}

std::int64_t step_limit(const Plan& plan) {
  return steps_in(plan, plan.period > 0 ? std::max(most_cycles * plan.period, 2 * plan.developed)
                                        : most_developments * plan.developed);
}

}  // namespace

std::int64_t expected_steps(const Plan& plan) {
  const double time = plan.period > 0 ? std::max(3.0, std::ceil(plan.developed / plan.period)) * plan.period
                                      : 1.5 * plan.developed;
  return plan.timing.steps.value_or(steps_in(plan, time));
}

Summary solve(Simulation& simulation, Recorder& recorder, const Observer& observer) {
  const Plan& plan = simulation.plan();
  const Case::Output& output = plan.resolved.output;
  const bool writes = output.fields && observer.frame;
  const auto frame_step = [&](int frame) {
    return writes && output.interval ? steps_in(plan, frame * *output.interval) : never;
  };
  int frames = 0;
  std::int64_t framed = -1;
  std::int64_t judgement = next_judgement(plan, 0);

  double seconds = 0;
  while (!simulation.failed()) {
    const std::int64_t now = simulation.steps();
    recorder.sample();
    for (; frame_step(frames) <= now; ++frames) {
      if (std::exchange(framed, now) != now) {
        observer.frame(static_cast<double>(now) * plan.timing.step);
      }
    }
    if (now == judgement) {
      // A mean needs as long again as it waited.
      const bool has_mean = simulation.time() >= 2 * output.average_from.value_or(0);
      const bool converged = simulation.convergence().converged;
      if (plan.timing.steps || (has_mean && (converged || now >= step_limit(plan)))) {
        break;
      }
      judgement = next_judgement(plan, now);
    }
    if (observer.progress) {
      observer.progress(now, std::max(judgement, expected_steps(plan)));
    }
    const compute::Stopwatch watch;
    simulation.advance(std::min({whole_batches(now), judgement, frame_step(frames),
                                 recorder.next_sample().value_or(never)}) -
                       now);
    seconds += watch.seconds();
  }

  Summary summary = simulation.finish();
  summary.steps = simulation.steps();
  summary.solve_seconds = seconds;
  summary.device_bytes = simulation.solver().device_bytes();
  summary.fluid_nodes = simulation.voxels().count() - summary.extension_nodes;
  give_verdict(summary, plan, simulation.convergence());
  summary.method.schedule = simulation.solver().schedule();
  if (writes && framed != summary.steps) {
    observer.frame(static_cast<double>(summary.steps) * plan.timing.step);
  }
  return summary;
}

}  // namespace bruit::study
