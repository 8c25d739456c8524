#include "lbm/schedule/wavefront.hpp"

#include <algorithm>
#include <atomic>
#include <span>
#include <thread>

#include "compute/built_with.hpp"
#include "compute/denormals.hpp"
#include "lbm/schedule/gpu.hpp"
#include "lbm/schedule/sweep.hpp"

namespace bruit::lbm {
namespace {

// The counter of drawn jobs has a cache line to itself.
constexpr int line_words = 32;

std::vector<std::uint32_t> copies_by_bundle(const Tiling& tiling) {
  std::vector<std::uint32_t> copies(tiling.bundles());
  for (const Job& job : tiling.copies) {
    for (int bundle = job.first_bundle; bundle <= job.last_bundle; ++bundle) {
      copies[bundle] += WaveView::one_copy;
    }
  }
  return copies;
}

void do_job(const State& state, const WaveView& wave, Sweep sweep, const Job& job) {
  for (int bundle = job.first_bundle; bundle <= job.last_bundle; ++bundle) {
    while (std::atomic_ref(*wave.counter(job.stage - 1, bundle)).load(std::memory_order_acquire) <
           wave.tiles_in(bundle)) {
      std::this_thread::yield();
    }
  }
  const NodeId first = job.tile * wave.tile_size;
  sweep(state, first, std::min(first + wave.tile_size, state.layout.end), job.stage % 2 == 1);
  std::atomic_ref(*wave.counter(job.stage, job.tile / wave.bundle_size))
      .fetch_add(1, std::memory_order_release);
}

void work_on_cpu(const State& state, const WaveView& wave, Sweep sweep,
                 std::span<const std::uint32_t> batch_starts) {
  const compute::FlushDenormals flush;
  std::atomic_ref drawn(*wave.drawn);
  for (std::uint32_t batch = drawn++; batch + 1 < batch_starts.size(); batch = drawn++) {
    for (std::uint32_t job = batch_starts[batch]; job < batch_starts[batch + 1]; ++job) {
      do_job(state, wave, sweep, wave.jobs[job]);
    }
  }
}

}  // namespace

Wavefront::Wavefront(const compute::Device& device, const Tiling& tiling, int stages, const WavePlan& plan)
    : device_(device),
      jobs_(device, plan.jobs),
      batch_starts_(plan.batch_starts),
      counters_(device, line_words + stages * tiling.bundles()),
      copies_(device, copies_by_bundle(tiling)),
      view_{.jobs = jobs_.data(),
            .job_count = static_cast<std::uint32_t>(jobs_.size()),
            .drawn = counters_.data(),
            .finished = counters_.data() + line_words,
            .stages = stages,
            .tiles = tiling.tiles(),
            .bundles = tiling.bundles(),
            .bundle_size = tiling.bundle_size,
            .tile_size = tiling.tile_size,
            .copied_nodes = tiling.copied_nodes,
            .copies = copies_.data()} {}

void Wavefront::sweep(const State& state) {
  counters_.clear();
  if constexpr (compute::built_with_cuda) {
    if (device_.is_gpu()) {
      return step_on_gpu(device_, state, {view_});
    }
  }
  const Sweep over_tile = choose_sweep(state.method, device_.simd());
#pragma omp parallel num_threads(device_.threads())
  work_on_cpu(state, view_, over_tile, batch_starts_);
}

}  // namespace bruit::lbm
