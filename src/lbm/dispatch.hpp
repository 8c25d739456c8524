// The one place where a run's options become template arguments.
#pragma once

#include "lbm/stencil.hpp"

namespace bruit::lbm {

// Gives body<Stencil, collision, Real>(). The cumulant collision is only for D3Q27.
template <class Body>
auto with_kernel(const Method& method, Body body) {
  return with_stencil(method.lattice, [&]<class L>(L) {
    const auto in_precision = [&]<Collision collision>() {
      return method.precision == Precision::f32 ? body.template operator()<L, collision, float>()
                                                : body.template operator()<L, collision, double>();
    };
    if constexpr (L::q == 27) {
      if (method.collision == Collision::cumulant) {
        return in_precision.template operator()<Collision::cumulant>();
      }
    }
    return method.collision == Collision::bgk   ? in_precision.template operator()<Collision::bgk>()
           : method.collision == Collision::trt ? in_precision.template operator()<Collision::trt>()
                                                : in_precision.template operator()<Collision::regularised>();
  });
}

}  // namespace bruit::lbm
