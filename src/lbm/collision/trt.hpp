// Two relaxation times (Ginzburg, Verhaeghe and d'Humieres 2008). The even part of each pair relaxes at
// the viscous rate, and the odd part at the rate that makes
//
//   (1/rate - 1/2) (1/odd_rate - 1/2) = 3/16,
//
// which puts a flat bounce-back wall exactly halfway whatever the viscosity.
#pragma once

#include "lbm/collision/moments.hpp"

namespace bruit::lbm {

template <class L, class T>
BRUIT_INLINE void collide_trt(T (&f)[L::q], const Moments<T>& m, const T& rate) {
  const T odd_rate = T(8) * (T(2) - rate) / (T(8) - rate);
  const T base = m.density - T(1.5) * dot(m.momentum, m.velocity);
  f[0] += rate * (T(L::w(0)) * base - f[0]);
  each_pair<L>([&]<int i, int o>() {
    constexpr double w = L::w(i);
    const T flux = along<L, i>(m.momentum);
    const T even = rate * (T(w) * (base + T(4.5) * flux * along<L, i>(m.velocity)) - T(0.5) * (f[i] + f[o]));
    const T odd = odd_rate * (T(3 * w) * flux - T(0.5) * (f[i] - f[o]));
    f[i] += even + odd;
    f[o] += even - odd;
  });
}

}  // namespace bruit::lbm
