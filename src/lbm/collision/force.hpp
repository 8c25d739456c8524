// A body force (Guo, Zheng and Shi 2002):  S = w (3 (c - u).F + 9 (c.u)(c.F)),  with u including F/2.
//
// Half of S is added before the collision and half after. For BGK that is Guo's (1 - rate/2) S exactly,
// and it extends unchanged to any other collision.
#pragma once

#include "lbm/method/stencil.hpp"

namespace bruit::lbm {

template <class L, class T>
BRUIT_INLINE void add_half_force(T (&f)[L::q], const Vec<T>& velocity, const Vec<T>& force) {
  const T work = dot(velocity, force);
  f[0] -= T(1.5 * L::w(0)) * work;
  each_pair<L>([&]<int i, int o>() {
    constexpr double w = L::w(i);
    const T odd = along<L, i>(force);
    const T even = T(3) * odd * along<L, i>(velocity) - work;
    f[i] += T(1.5 * w) * (even + odd);
    f[o] += T(1.5 * w) * (even - odd);
  });
}

}  // namespace bruit::lbm
