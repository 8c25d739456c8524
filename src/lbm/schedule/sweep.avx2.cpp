#include "compute/avx2.hpp"
#include "lbm/schedule/sweep_packs.hpp"

namespace bruit::lbm {

Sweep sweep_avx2(const Method& method) {
  return sweep_with<compute::Avx2>(method);
}

}  // namespace bruit::lbm
