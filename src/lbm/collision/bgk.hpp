// Single relaxation time (Bhatnagar, Gross and Krook; Qian, d'Humieres and Lallemand 1992):
//
//   f' = f + rate (feq - f),   feq = w (density + 3 c.j + 9/2 (c.j)(c.u) - 3/2 j.u)
#pragma once

#include "lbm/collision/moments.hpp"

namespace bruit::lbm {

template <class L, class T>
BRUIT_INLINE void collide_bgk(T (&f)[L::q], const Moments<T>& m, const T& rate) {
  const T keep = T(1) - rate;
  const T base = rate * (m.density - T(1.5) * dot(m.momentum, m.velocity));
  const Vec<T> pull = m.momentum * (T(3) * rate);
  const Vec<T> stretch = m.velocity * T(1.5);
  f[0] = keep * f[0] + T(L::w(0)) * base;
  each_pair<L>([&]<int i, int o>() {
    constexpr double w = L::w(i);
    const T odd = along<L, i>(pull);
    const T even = base + odd * along<L, i>(stretch);
    f[i] = keep * f[i] + T(w) * (even + odd);
    f[o] = keep * f[o] + T(w) * (even - odd);
  });
}

}  // namespace bruit::lbm
