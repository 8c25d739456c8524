#include "compute/avx512.hpp"
#include "lbm/schedule/sweep_packs.hpp"

namespace bruit::lbm {

Sweep sweep_avx512(const Method& method) {
  return sweep_with<compute::Avx512>(method);
}

}  // namespace bruit::lbm
