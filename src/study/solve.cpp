#include "study/solve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compute/stopwatch.hpp"
#include "study/frame_schedule.hpp"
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

bool may_stop(const Simulation& simulation) {
  const Plan& plan = simulation.plan();
  if (plan.timing.steps) {
    return true;
  }
  // A mean needs as long again as it waited, and a whole cycle.
  const std::optional<double> from = plan.resolved.output.average_from;
  const bool has_mean = !from || simulation.steps() >= steps_in(plan, *from + std::max(*from, plan.period));
  return has_mean && (simulation.convergence().converged || simulation.steps() >= step_limit(plan));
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
  const std::int64_t first = simulation.steps();
  FrameSchedule frames(writes ? output.interval : std::nullopt, plan.timing.step, first);
  std::int64_t judgement = next_judgement(plan, 0);
  while (!plan.timing.steps && judgement < first) {
    judgement = next_judgement(plan, judgement);
  }

  double seconds = 0;
  bool interrupted = false;
  std::int64_t stride = observer.interrupts ? lbm::hook_interval : batch;
  while (!simulation.failed()) {
    const std::int64_t now = simulation.steps();
    recorder.sample();
    if (frames.pass(now)) {
      observer.frame(simulation.time());
    }
    if (now == judgement && may_stop(simulation)) {
      break;
    }
    judgement = now == judgement ? next_judgement(plan, now) : judgement;
    interrupted = now > first && observer.interrupts && observer.interrupts();
    if (interrupted) {
      break;
    }
    if (observer.progress) {
      observer.progress(now - first, std::max(judgement, expected_steps(plan)) - first);
    }
    const compute::Stopwatch watch;
    simulation.advance(std::min({(now / stride + 1) * stride, judgement, frames.next(),
                                 recorder.next_sample().value_or(never)}) -
                       now);
    seconds += plan.team.largest(watch.seconds());
    while (stride < batch && 2 * static_cast<double>(stride) * seconds <
                                 0.5 * static_cast<double>(simulation.steps() - first)) {
      stride *= 2;
    }
  }
  if (!simulation.failed()) {
    if (observer.ending && !interrupted) {
      observer.ending();
    }
    recorder.finish();
  }

  Summary summary = simulation.finish();
  summary.steps = simulation.steps();
  summary.resumed_at = first;
  summary.solve_seconds = seconds;
  summary.device_bytes = simulation.device_bytes();
  give_verdict(summary, plan, simulation.convergence());
  summary.status = interrupted ? Status::interrupted : summary.status;
  summary.method.schedule = simulation.solver().schedule();
  if (writes) {
    observer.frame(simulation.time());
  }
  return summary;
}

}  // namespace bruit::study
