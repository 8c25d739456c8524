#include "compute/avx2.hpp"
#include "gas/sweep/packs.hpp"

namespace bruit::gas {

template <class Real>
RectangleSweep<Real> rectangle_sweep_avx2(bool lean) {
  return lean ? sweep_packs<compute::Avx2<Real>, true> : sweep_packs<compute::Avx2<Real>, false>;
}

template RectangleSweep<float> rectangle_sweep_avx2(bool);
template RectangleSweep<double> rectangle_sweep_avx2(bool);

}  // namespace bruit::gas
