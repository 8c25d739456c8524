#include "lbm/schedule/sweep.hpp"

#include "compute/built_with.hpp"
#include "lbm/schedule/sweep_packs.hpp"

namespace bruit::lbm {

Sweep choose_sweep(const Method& method, compute::Simd simd) {
  if constexpr (compute::built_for_x86) {
    if (simd != compute::Simd::portable) {
      return simd == compute::Simd::avx512 ? sweep_avx512(method) : sweep_avx2(method);
    }
  }
  return sweep_with<compute::Portable>(method);
}

int pack_width(const Method& method, compute::Simd simd) {
  const int bytes = simd == compute::Simd::avx512 ? 64 : simd == compute::Simd::avx2 ? 32 : 16;
  return bytes / bytes_of(method.precision);
}

}  // namespace bruit::lbm
