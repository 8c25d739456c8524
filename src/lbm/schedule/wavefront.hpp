// The wavefront schedule; wave_plan.hpp says how it works.
#pragma once

#include "compute/buffer.hpp"
#include "lbm/layout/state.hpp"
#include "lbm/schedule/wave_plan.hpp"

namespace bruit::lbm {

struct WaveView {
  const Job* jobs = nullptr;
  std::uint32_t job_count = 0;
  std::uint32_t* drawn = nullptr;     // jobs so far
  std::uint32_t* finished = nullptr;  // [stage][bundle]
  int stages = 0;
  int tiles = 0;
  int bundles = 0;
  int bundle_size = 0;
  NodeId tile_size = 0;
  int copied_nodes = 0;
  const std::uint32_t* copies = nullptr;  // what they add to each bundle's counter

  // A counter has finished tiles below this, and finished copies above.
  static constexpr std::uint32_t one_copy = 1 << 16;

  BRUIT_INLINE std::uint32_t* counter(int stage, int bundle) const {
    return finished + (stage * bundles + bundle);
  }
  BRUIT_INLINE std::uint32_t tiles_in(int bundle) const {
    return bundle + 1 < bundles ? bundle_size : tiles - bundle * bundle_size;
  }
};

class Wavefront {
 public:
  static constexpr NodeId gpu_tile_size = 128;
  static constexpr int gpu_bundle_size = 32;
  static constexpr NodeId cpu_tile_size = 2048;

  Wavefront(const compute::Device& device, const Tiling& tiling, int stages, const WavePlan& plan);

  std::size_t bytes() const { return jobs_.bytes() + counters_.bytes(); }

  // Queues a step for each stage, of which the first is even, and the copies between them.
  void sweep(const State& state);

 private:
  compute::Device device_;
  compute::Buffer<Job> jobs_;
  std::vector<std::uint32_t> batch_starts_;
  compute::Buffer<std::uint32_t> counters_;
  compute::Buffer<std::uint32_t> copies_;
  WaveView view_;
};

}  // namespace bruit::lbm
