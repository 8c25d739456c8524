#include "compute/built_with.hpp"
#include "compute/denormals.hpp"
#include "gas/sweep/packs.hpp"
#include "gas/sweep/seam.hpp"

namespace bruit::gas {
namespace {

template <class Real>
struct Loop : OneLane<Real> {
  template <class Body>
  BRUIT_INLINE static void count(int end, Body body) {
    for (int k = 0; k < end; ++k) {
      body(k);
    }
  }
};

template <class Real, bool lean>
[[gnu::flatten]] void sweep_seam_in_turn(const SweepView<Real>& view, int which_case, const Seam& seam,
                                         Real* scratch) {
  const SweepView<Real> unaliased = view;
  sweep_seam<Loop<Real>, lean>(unaliased, which_case, seam, scratch);
}

template <class Real>
RectangleSweep<Real> choose_sweep(compute::Simd simd, bool lean) {
  if constexpr (compute::built_for_x86) {
    if (simd != compute::Simd::portable) {
      return simd == compute::Simd::avx512 ? rectangle_sweep_avx512<Real>(lean)
                                           : rectangle_sweep_avx2<Real>(lean);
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
  const RectangleSweep<Real> over_rectangle = choose_sweep<Real>(device.simd(), view.scheme.is_lean());
  const auto over_seam =
      view.scheme.is_lean() ? sweep_seam_in_turn<Real, true> : sweep_seam_in_turn<Real, false>;
  const std::int64_t tiles = view.rectangle_count + view.seam_count;
#pragma omp parallel num_threads(device.threads()) if (tiles * view.cases > 8)
  {
    const compute::FlushDenormals flush;
    // With room for the last pack.
    thread_local std::vector<Real> scratch(scratch_size<PaddedTile, false> + 32);
#pragma omp for schedule(static, 1)
    for (std::int64_t job = 0; job < tiles * view.cases; ++job) {
      const int which_case = static_cast<int>(job / tiles);
      const int tile = static_cast<int>(job % tiles);
      if (view.flights[which_case].active) {
        tile < view.seam_count
            ? over_seam(view, which_case, view.seams[tile], scratch.data())
            : over_rectangle(view, which_case, view.rectangles[tile - view.seam_count], scratch.data());
      }
    }
  }
}

template void sweep(const compute::Device&, const SweepView<float>&);
template void sweep(const compute::Device&, const SweepView<double>&);

}  // namespace bruit::gas
