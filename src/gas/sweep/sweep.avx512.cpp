#include "compute/avx512.hpp"
#include "gas/sweep/packs.hpp"

namespace bruit::gas {

template <class Real>
RectangleSweep<Real> rectangle_sweep_avx512(bool lean) {
  return lean ? sweep_packs<compute::Avx512<Real>, true> : sweep_packs<compute::Avx512<Real>, false>;
}

template RectangleSweep<float> rectangle_sweep_avx512(bool);
template RectangleSweep<double> rectangle_sweep_avx512(bool);

}  // namespace bruit::gas
