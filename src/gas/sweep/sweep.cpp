#include "compute/buffer.hpp"
#include "compute/built_with.hpp"
#include "compute/denormals.hpp"
#include "gas/sweep/packs.hpp"

namespace bruit::gas {
namespace {

template <class Real>
TileSweep<Real> choose_sweep(compute::Simd simd, bool lean) {
  if constexpr (compute::built_for_x86) {
    if (simd != compute::Simd::portable) {
      return simd == compute::Simd::avx512 ? tile_sweep_avx512<Real>(lean) : tile_sweep_avx2<Real>(lean);
    }
  }
  return lean ? sweep_packs<compute::Portable<Real>, true> : sweep_packs<compute::Portable<Real>, false>;
}

}  // namespace

template <class Real>
void sweep(const compute::Device& device, const SweepView<Real>& view) {
  if constexpr (compute::built_with_cuda) {
    if (device.is_gpu()) {
      return sweep_on_gpu(device, view);
    }
  }
  const TileSweep<Real> over_tile = choose_sweep<Real>(device.simd(), view.scheme.is_lean());
  const std::int64_t tiles = view.rectangle_count + view.seam_count;
#pragma omp parallel num_threads(device.threads()) if (tiles * view.cases > 8)
  {
    const compute::FlushDenormals flush;
    // On whole cache lines, and with room for the last pack.
    thread_local const compute::Buffer<Real> scratch(compute::Device::cpu(1),
                                                     scratch_size<PaddedTile, false> + 32);
#pragma omp for schedule(static, 1)
    for (std::int64_t job = 0; job < tiles * view.cases; ++job) {
      const int which_case = static_cast<int>(job / tiles);
      if (view.freestreams[which_case].active) {
        over_tile(view, which_case, static_cast<int>(job % tiles), scratch.data());
      }
    }
  }
}

template void sweep(const compute::Device&, const SweepView<float>&);
template void sweep(const compute::Device&, const SweepView<double>&);

}  // namespace bruit::gas
