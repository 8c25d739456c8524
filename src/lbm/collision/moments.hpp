// A node's density, velocity and stress from its populations.
//
// Populations are stored as f - w, and density as its excess over 1, which keeps FP32's digits for the
// part that varies. In the incompressible equilibrium (He and Luo 1997) momentum equals velocity; in
// the standard one it is velocity times density.
#pragma once

#include "lbm/method/stencil.hpp"

namespace bruit::lbm {

template <class T>
struct Moments {
  T density;
  Vec<T> momentum;
  Vec<T> velocity;
};

template <class T>
struct Symmetric {
  T xx, yy, zz, xy, xz, yz;

  BRUIT_INLINE T squared() const {
    return xx * xx + yy * yy + zz * zz + T(2) * (xy * xy + xz * xz + yz * yz);
  }
};

template <class L, class T>
BRUIT_INLINE Moments<T> moments(const T (&f)[L::q]) {
  T density = f[0];
  Vec<T> momentum = {empty_sum<T>(), empty_sum<T>(), empty_sum<T>()};
  each_pair<L>([&]<int i, int o>() {
    constexpr Int3 c = L::c(i);
    density += f[i] + f[o];
    add_signed<c.x>(momentum.x, f[i] - f[o]);
    add_signed<c.y>(momentum.y, f[i] - f[o]);
    add_signed<c.z>(momentum.z, f[i] - f[o]);
  });
  return {density, momentum, momentum};
}

// The second moment of f less that of the equilibrium.
template <class L, class T>
BRUIT_INLINE Symmetric<T> nonequilibrium_stress(const T (&f)[L::q], const Moments<T>& m) {
  const Vec<T>& j = m.momentum;
  const Vec<T>& u = m.velocity;
  const T tension = m.density * T(-1.0 / 3);
  Symmetric<T> s = {tension - j.x * u.x, tension - j.y * u.y, L::dimensions == 2 ? T(0) : tension - j.z * u.z,
                    -(j.x * u.y),        -(j.x * u.z),        -(j.y * u.z)};
  each_pair<L>([&]<int i, int o>() {
    constexpr Int3 c = L::c(i);
    const T both = f[i] + f[o];
    add_signed<c.x * c.x>(s.xx, both);
    add_signed<c.y * c.y>(s.yy, both);
    add_signed<c.z * c.z>(s.zz, both);
    add_signed<c.x * c.y>(s.xy, both);
    add_signed<c.x * c.z>(s.xz, both);
    add_signed<c.y * c.z>(s.yz, both);
  });
  return s;
}

}  // namespace bruit::lbm
