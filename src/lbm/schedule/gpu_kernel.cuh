// The GPU's step kernel: one block updates one tile, for either schedule.
#pragma once

#include <cuda/atomic>

#include "compute/launch.cuh"
#include "lbm/layout/node.cuh"
#include "lbm/method/kernels.hpp"
#include "lbm/node/neumann.hpp"
#include "lbm/node/update.hpp"
#include "lbm/schedule/gpu.hpp"

namespace bruit::lbm {

inline constexpr int block_size = Wavefront::gpu_tile_size;

// As many to a multiprocessor as fit without spilling registers, in multiples of 128.
template <class L, class Real, bool lean>
constexpr int most_threads() {
  const int registers = (L::q + (lean ? 12 : 22)) * sizeof(Real) / 4 + 32;
  return 128 * std::min(8, 512 / ((registers + 7) / 8 * 8));
}

using Counter = cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>;

// Blocks may start in any order, so each draws the next job instead of trusting its own index.
__device__ __forceinline__ Job draw_job(const WaveView& wave) {
  __shared__ int4 drawn;
  if (threadIdx.x == 0) {
    drawn = __ldg(reinterpret_cast<const int4*>(wave.jobs) + atomicAdd(wave.drawn, 1));
  }
  __syncthreads();
  return {drawn.x, drawn.y, drawn.z, drawn.w};
}

template <class L>
__device__ __forceinline__ void do_copy(const CopyOutflow& copier, const WaveView& wave, const Job& job) {
  const int index = (-1 - job.tile) * block_size + static_cast<int>(threadIdx.x);
  const CopiedNode node = copier.nodes[min(index, wave.copied_nodes - 1)];
  for (int bundle = job.first_bundle + static_cast<int>(threadIdx.x); bundle <= job.last_bundle;
       bundle += block_size) {
    while (Counter(*wave.counter(job.stage, bundle)).load(cuda::memory_order_acquire) % WaveView::one_copy <
           wave.tiles_in(bundle)) {
    }
  }
  __syncthreads();
  if (index < wave.copied_nodes) {
    copier.on<L>(node);
  }
  __syncthreads();
  for (int bundle = job.first_bundle + static_cast<int>(threadIdx.x); bundle <= job.last_bundle;
       bundle += block_size) {
    Counter(*wave.counter(job.stage, bundle)).fetch_add(WaveView::one_copy, cuda::memory_order_release);
  }
}

template <class L, Collision collision, bool lean, class Real>
__device__ __forceinline__ void do_job(const StepView<Real>& view, const WaveView& wave, const Job& job) {
  const NodeId node = job.tile * block_size + static_cast<NodeId>(threadIdx.x);
  // The index does not change, so it is read while the job waits.
  const Node<L, Real> access(view, min(node, view.layout.end - 1), job.stage % 2 == 1,
                             job.stage + 1 == wave.stages);
  if (job.last_bundle >= 0) {
    for (int bundle = job.first_bundle + static_cast<int>(threadIdx.x); bundle <= job.last_bundle;
         bundle += block_size) {
      const std::uint32_t whole = wave.tiles_in(bundle) + (lean ? 0 : __ldg(wave.copies + bundle));
      while (Counter(*wave.counter(job.stage - 1, bundle)).load(cuda::memory_order_acquire) < whole) {
      }
    }
    __syncthreads();
  }
  if (node >= view.layout.first && node < view.layout.end) {
    update<L, collision>(access, view);
  }
}

template <class L, Collision collision, class Real, bool lean>
__global__ void __launch_bounds__(block_size, most_threads<L, Real, lean>() / block_size)
    step_kernel(const __grid_constant__ StepView<Real> given, const __grid_constant__ GpuWork work,
                const __grid_constant__ std::array<CopyOutflow, lean ? 0 : 2> copiers) {
  const StepView<Real> view = lean ? given.lean() : given;
  const WaveView& wave = work.wave;
  // Plain odd steps go backwards, and so start among the nodes that the last step left in the cache.
  const auto own_tile = static_cast<std::int32_t>(work.odd ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
  const Job job = wave.jobs == nullptr ? Job{work.first_tile + own_tile, work.odd ? 1 : 0} : draw_job(wave);
  if constexpr (!lean) {
    if (job.tile < 0) {
      return do_copy<L>(copiers[job.stage % 2], wave, job);
    }
  }
  do_job<L, collision, lean>(view, wave, job);
  if (job.stage + 1 < wave.stages) {
    __syncthreads();
    if (threadIdx.x == 0) {
      Counter(*wave.counter(job.stage, job.tile / Wavefront::gpu_bundle_size))
          .fetch_add(1, cuda::memory_order_release);
    }
  }
}

template <int links>
void launch_step_kernel(const compute::Device& device, const State& state, const GpuWork& work) {
  using L = Stencil<links>;
  const std::int64_t threads =
      std::int64_t{block_size} * (work.wave.jobs == nullptr ? work.tiles : work.wave.job_count);
  with_kernel<L>(state.method, [&]<Collision collision, class Real>() {
    const auto launch = [&](auto kernel, const auto& copiers) {
      compute::launch(device, kernel, threads, block_size, StepView<Real>(state), work, copiers);
    };
    state.is_lean() ? launch(step_kernel<L, collision, Real, true>, std::array<CopyOutflow, 0>{})
                    : launch(step_kernel<L, collision, Real, false>,
                             std::array{CopyOutflow(state, true), CopyOutflow(state, false)});
  });
}

}  // namespace bruit::lbm
