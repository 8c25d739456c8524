#include "lbm/stepper.hpp"

#include <algorithm>

#include "compute/card.hpp"
#include "compute/stopwatch.hpp"
#include "lbm/node/neumann.hpp"
#include "lbm/schedule/plain.hpp"
#include "lbm/schedule/resident/halo_mesh.hpp"
#include "lbm/schedule/resident/swap_mesh.hpp"

namespace bruit::lbm {
namespace {

constexpr int timings = 3;
// Fewer steps do not repay the copies into the cores and out.
constexpr int shortest_stretch = 16;
constexpr int timed_stretch = 32;

// The meshes worth timing for a lattice in one part. There are none if it does not fit.
std::vector<std::shared_ptr<Resident>> make_residents(const compute::Device& device, const State& state,
                                                      const geometry::Voxels& voxels,
                                                      const LayoutTables& tables) {
  std::vector<std::shared_ptr<Resident>> residents;
  for (const CoreMesh& mesh : fit_meshes(device, state.method, voxels.grid())) {
    if (device.is_gpu()) {
      residents.push_back(std::make_shared<HaloMesh>(device, state, voxels, tables, mesh));
    } else {
      residents.push_back(std::make_shared<SwapMesh>(device, state, voxels, tables, mesh));
    }
  }
  return residents;
}

}  // namespace

std::vector<Stepper::Candidate> Stepper::wavefronts_for(const compute::Device& device) {
  const int workers = device.threads();
  if (device.is_gpu()) {
    return {{2, 3 * workers}, {2, 4 * workers}, {2, 6 * workers}, {4, workers},
            {4, 4 * workers}, {4, 3 * workers}, {4, 2 * workers}};
  }
  return {{2, 0, workers}, {4, 0, workers}, {4, 0, 4 * workers}};
}

Stepper::Stepper(const compute::Device& device, const parallel::Team& team, const State& state,
                 const geometry::Voxels& voxels, const LayoutTables& tables, const Seams& seams,
                 std::span<const CopiedNode> copied)
    : device_(device), team_(team), state_(state), inner_(seams.inner), copied_(std::ssize(copied)) {
  const Method& method = state.method;
  const int q = link_count(method.lattice);
  // Populations that fit in the cache gain nothing.
  const bool is_large = team.any(1.0 * state.layout.end * q * bytes_of(method.precision) >
                                 static_cast<double>(compute::cache_bytes(device)) / 3);
  const bool waves =
      (!team.any(copied_ > 0) || can_copy_in_wave(device, team)) &&
      (method.schedule == Schedule::wavefront || (method.schedule == Schedule::automatic && is_large));
  if (waves) {
    tiling_ = make_tiling(tables, q, state.layout.first, state.layout.end,
                          device.is_gpu() ? Wavefront::gpu_tile_size : Wavefront::cpu_tile_size,
                          device.is_gpu() ? Wavefront::gpu_bundle_size : 1);
    add_copies(tiling_, copied);
    untried_ = wavefronts_for(device);
  }
  if (method.schedule != Schedule::resident && (!waves || method.schedule == Schedule::automatic)) {
    untried_.emplace_back();
    stretches_.emplace_back();
  }
  if ((method.schedule == Schedule::resident || method.schedule == Schedule::automatic) && copied_ == 0 &&
      state.corrections == nullptr && team.parts() == 1) {
    for (const std::shared_ptr<Resident>& resident : make_residents(device, state, voxels, tables)) {
      stretches_.push_back({resident});
    }
  }
  if (method.schedule == Schedule::resident && stretches_.empty()) {
    throw std::logic_error("the case does not suit the resident schedule");
  }
  if (team.parts() > 1) {
    halos_.emplace_back(device, team, state.populations, bytes_of(method.precision), seams.own, seams.ghosts);
    halos_.emplace_back(device, team, state.populations, bytes_of(method.precision), seams.ghosts, seams.own);
  }
}

Schedule Stepper::schedule() const {
  if (!stretches_.empty() && stretches_[0].resident) {
    return Schedule::resident;
  }
  return best_.wavefront ? Schedule::wavefront : Schedule::plain;
}

std::size_t Stepper::bytes() const {
  return (schedule() == Schedule::resident ? stretches_[0].resident->bytes() : 0) +
         (best_.wavefront ? best_.wavefront->bytes() : 0) +
         (halos_.empty() ? 0 : 2 * halos_[0].device_bytes());
}

void Stepper::exchange(bool odd) {
  if (!halos_.empty()) {
    halos_[odd ? 1 : 0].start();
    halos_[odd ? 1 : 0].finish();
  }
}

// `odd` is the parity of the next step.
void Stepper::copy_outflow(bool odd) {
  compute::for_each(device_, copied_, CopyOutflow(state_, odd));
}

void Stepper::queue_outside(NodeRange inner, std::int64_t step) {
  step_plain(device_, state_, {0, inner.first}, step, 1);
  step_plain(device_, state_, {inner.end, state_.layout.end}, step, 1);
}

// The edges go first, so that their populations travel while the rest is stepped.
void Stepper::queue_plain(const compute::Device& queue, std::int64_t first, int count) {
  const NodeId end = state_.layout.end;
  if (halos_.empty() && copied_ == 0) {
    return step_plain(queue, state_, {0, end}, first, count);
  }
  NodeRange inner = {(inner_.first + range_granule - 1) / range_granule * range_granule,
                     inner_.end == end ? end : inner_.end / range_granule * range_granule};
  inner = inner.first < inner.end ? inner : NodeRange{end, end};
  for (std::int64_t step = first; step < first + count; ++step) {
    if (halos_.empty()) {
      step_plain(device_, state_, inner, step, 1);
    } else {
      queue_outside(inner, step);
      halos_[step % 2].start();
      step_plain(device_, state_, inner, step, 1);
      halos_[step % 2].finish();
    }
    copy_outflow(step % 2 == 0);
  }
}

void Stepper::queue_wave(Wavefront& wavefront, const std::vector<TileRange>& ranges) {
  const auto node_at = [&](int tile) { return std::min(tile * tiling_.tile_size, state_.layout.end); };
  const int stages = static_cast<int>(ranges.size());
  for (int step = 0; step < hook_interval; ++step) {
    if (step % stages == 0) {
      wavefront.sweep(state_);
    }
    queue_outside({node_at(ranges[step % stages].first), node_at(ranges[step % stages].end)}, step);
    exchange(step % 2 == 1);
    if (step % stages == stages - 1) {
      copy_outflow(false);
    }
  }
}

Stepper::Way Stepper::make_way(const Candidate& candidate) {
  Way way = {nullptr, [this] { queue_plain(device_, 0, hook_interval); }};
  if (candidate.stages > 0) {
    const std::vector<TileRange> ranges = stage_ranges(tiling_, candidate.stages, inner_, state_.layout.end);
    const WavePlan plan = device_.is_gpu() ? WavePlan{plan_wave(tiling_, ranges, candidate.slack), {}}
                                           : plan_slabs(tiling_, ranges, candidate.slabs);
    way.wavefront = std::make_shared<Wavefront>(device_, tiling_, candidate.stages, plan);
    way.work = [this, ranges, wavefront = way.wavefront] { queue_wave(*wavefront, ranges); };
  }
  record(way);
  return way;
}

// An exchange needs the host, which a graph leaves out.
void Stepper::record(Way& way) const {
  way.queue = halos_.empty() && way.work ? device_.record(way.work) : way.work;
}

// A resident lattice keeps the state that it was given, so it is given up.
void Stepper::set_state(const State& state) {
  state_ = state;
  record(best_);
  record(trial_);
  stretches_.clear();
  untried_.resize(std::max<std::size_t>(untried_.size(), best_.work ? 0 : 1));
}

double Stepper::time(const std::function<void()>& queue) const {
  device_.wait();
  team_.wait_for_all();
  const compute::Stopwatch watch;
  queue();
  device_.wait();
  return team_.largest(watch.seconds());
}

void Stepper::queue_interval() {
  if (untried_.empty()) {
    return best_.queue();
  }
  if (trial_.timings == 0) {
    trial_ = make_way(untried_.back());
  }
  const double seconds = time(trial_.queue);
  trial_.seconds = trial_.timings == 0 ? seconds : std::min(trial_.seconds, seconds);
  if (++trial_.timings == timings) {
    if (!best_.queue || trial_.seconds < best_.seconds) {
      best_ = trial_;
    }
    trial_ = {};
    untried_.pop_back();
  }
}

// The first of stretches_ is timed, and then each other in turn, of which the faster stays.
void Stepper::queue_stretch(std::int64_t steps) {
  Stretch& way = stretches_[0].timings < timings ? stretches_[0] : stretches_.back();
  const auto queue = [&] {
    if (way.resident) {
      return way.resident->advance(steps);
    }
    for (std::int64_t step = 0; step < steps; step += hook_interval) {
      queue_interval();
    }
  };
  if (stretches_.size() == 1) {
    return queue();
  }
  const double seconds = time(queue) / static_cast<double>(steps);
  way.seconds = way.timings++ == 0 ? seconds : std::min(way.seconds, seconds);
  if (stretches_.back().timings == timings) {
    if (way.seconds < stretches_[0].seconds) {
      stretches_[0] = way;
    }
    stretches_.pop_back();
  }
}

void Stepper::advance(std::int64_t first, std::int64_t count) {
  const bool resides = state_.method.schedule == Schedule::resident && !stretches_.empty();
  for (std::int64_t step = first; step < first + count;) {
    std::int64_t steps = step % 2 == 0 ? (first + count - step) / hook_interval * hook_interval : 0;
    if (steps == 0) {
      steps = 1;
      queue_step(device_, step);
    } else if (resides || (!stretches_.empty() && untried_.empty() && steps >= shortest_stretch)) {
      steps = stretches_.size() > 1 ? std::min<std::int64_t>(steps, timed_stretch) : steps;
      queue_stretch(steps);
    } else {
      steps = hook_interval;
      queue_interval();
    }
    step += steps;
  }
}

}  // namespace bruit::lbm
