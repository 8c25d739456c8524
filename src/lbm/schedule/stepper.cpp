#include "lbm/schedule/stepper.hpp"

#include <algorithm>

#include "compute/stopwatch.hpp"
#include "lbm/schedule/plain.hpp"

namespace bruit::lbm {
namespace {

void queue_plain(const compute::Device& device, const State& state, const Stepper::AfterStep& after_step,
                 std::int64_t first, int count) {
  if (!after_step) {
    return step_plain(device, state, first, count);
  }
  for (std::int64_t step = first; step < first + count; ++step) {
    step_plain(device, state, step, 1);
    after_step(step % 2 == 0);
  }
}

}  // namespace

Stepper::Stepper(const compute::Device& device, const State& state, const LayoutTables& tables,
                 AfterStep after_step)
    : device_(device), state_(state), after_step_(std::move(after_step)) {
  const Method& method = state.method;
  const int q = link_count(method.lattice);
  // Populations that fit in the cache gain nothing.
  const bool is_large =
      1.0 * state.layout.end * q * bytes_of(method.precision) > (device.is_gpu() ? 16e6 : 2e6);
  const bool waves = !after_step_ && (method.schedule == Schedule::wavefront ||
                                      (method.schedule == Schedule::automatic && is_large));
  const int workers = device.threads();
  if (waves && device.is_gpu()) {
    tiling_ = make_tiling(tables, q, state.layout.first, state.layout.end, Wavefront::gpu_tile_size,
                          Wavefront::gpu_bundle_size);
    untried_ = {{2, 3 * workers}, {2, 6 * workers}, {4, workers}, {4, 4 * workers}, {4, 2 * workers}};
  } else if (waves) {
    tiling_ = make_tiling(tables, q, state.layout.first, state.layout.end, Wavefront::cpu_tile_size, 1);
    untried_ = {{2, workers}, {4, workers}};
  }
  if (!waves || method.schedule == Schedule::automatic) {
    untried_.emplace_back();
  }
}

Stepper::Way Stepper::make_way(const Candidate& candidate) const {
  if (candidate.stages == 0) {
    return {nullptr, device_.record([this] { queue_plain(device_, state_, after_step_, 0, hook_interval); })};
  }
  const auto wavefront = std::make_shared<Wavefront>(device_, tiling_, candidate.stages, candidate.slack);
  return {wavefront, device_.record([this, wavefront] {
            for (int step = 0; step < hook_interval; step += wavefront->stages()) {
              wavefront->sweep(state_);
            }
          })};
}

void Stepper::queue_interval() {
  constexpr int timings = 3;
  if (untried_.empty()) {
    return best_.queue();
  }
  if (trial_.timings == 0) {
    trial_ = make_way(untried_.back());
  }
  device_.wait();
  const compute::Stopwatch watch;
  trial_.queue();
  device_.wait();
  trial_.seconds = trial_.timings == 0 ? watch.seconds() : std::min(trial_.seconds, watch.seconds());
  if (++trial_.timings == timings) {
    if (!best_.queue || trial_.seconds < best_.seconds) {
      best_ = trial_;
    }
    trial_ = {};
    untried_.pop_back();
  }
}

void Stepper::advance(std::int64_t first, std::int64_t count) {
  for (std::int64_t step = first; step < first + count;) {
    const bool is_whole = step % 2 == 0 && first + count - step >= hook_interval;
    is_whole ? queue_interval() : queue_plain(device_, state_, after_step_, step, 1);
    step += is_whole ? hook_interval : 1;
  }
}

}  // namespace bruit::lbm
