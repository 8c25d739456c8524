#include "compute/avx512.hpp"
#include "gas/sweep/packs.hpp"

namespace bruit::gas {

template <class Real>
TileSweep<Real> tile_sweep_avx512(bool lean) {
  return lean ? sweep_packs<compute::Avx512<Real>, true> : sweep_packs<compute::Avx512<Real>, false>;
}

template TileSweep<float> tile_sweep_avx512(bool);
template TileSweep<double> tile_sweep_avx512(bool);

}  // namespace bruit::gas
