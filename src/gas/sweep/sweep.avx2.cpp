#include "compute/avx2.hpp"
#include "gas/sweep/packs.hpp"

namespace bruit::gas {

template <class Real>
TileSweep<Real> tile_sweep_avx2(bool lean) {
  return lean ? sweep_packs<compute::Avx2<Real>, true> : sweep_packs<compute::Avx2<Real>, false>;
}

template TileSweep<float> tile_sweep_avx2(bool);
template TileSweep<double> tile_sweep_avx2(bool);

}  // namespace bruit::gas
