#include "gas/multigrid/stage.hpp"

#include "compute/built_with.hpp"

namespace bruit::gas {
namespace {

template <class Real>
void run_on_thread(compute::Simd simd, const Stage<Real>& stage, int which_case, int first, int end) {
  if constexpr (compute::built_for_x86) {
    if (simd != compute::Simd::portable) {
      return run_items_avx2(stage, which_case, first, end);
    }
  }
  run_items(stage, which_case, first, end);
}

}  // namespace

template <class Real>
void run_stage(const compute::Device& device, const Stage<Real>& stage, int cases, int items) {
  if constexpr (compute::built_with_cuda) {
    if (device.is_gpu()) {
      return run_stage_on_gpu(device, stage, cases, items);
    }
  }
  constexpr int chunk = 256;
#pragma omp parallel for collapse(2) num_threads(device.threads()) if (items > 2 * chunk)
  for (int which_case = 0; which_case < cases; ++which_case) {
    for (int first = 0; first < items; first += chunk) {
      run_on_thread(device.simd(), stage, which_case, first, std::min(first + chunk, items));
    }
  }
}

template void run_stage(const compute::Device&, const Stage<float>&, int, int);
template void run_stage(const compute::Device&, const Stage<double>&, int, int);

}  // namespace bruit::gas
