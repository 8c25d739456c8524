// Recursive regularisation (Malaspinas 2015). The populations are rebuilt from density, momentum and
// the relaxed stress s = (1 - rate) (stress less its trace):
//
//   f' = w (density + 3 c.j + 9/2 H2 : (j u + s)) + third-order terms
//   a_xxy = j_x u_x u_y + 2 u_x s_xy + u_y s_xx,   a_xyz = j_x u_y u_z + u_x s_yz + u_y s_xz + u_z s_xy
//
// Departures: the trace is dropped, which damps sound; and each lattice takes the projection of the
// third-order terms on the Hermite polynomials that it can tell apart.
#pragma once

#include "lbm/collision/moments.hpp"

namespace bruit::lbm {

// Sums and differences of H_aab and H_ccb, and H_xyz, are orthogonal on every lattice.
// `mode` is 1 or -1 for those of axis b, or 0 for H_xyz.
template <class L>
constexpr double third_hermite(int link, int b, int mode) {
  const Int3 c = L::c(link);
  const auto square = [&](int axis) {
    return axis % 3 < L::dimensions ? c[axis % 3] * c[axis % 3] - 1.0 / 3 : 0;
  };
  return mode == 0 ? c.x * c.y * c.z : c[b] * (square(b + 1) + mode * square(b + 2));
}

// What one unit of that moment adds to a link's population.
template <class L>
constexpr double third_order_weight(int link, int b, int mode) {
  double squared_norm = 0;
  for (int i = 0; i < L::q; ++i) {
    squared_norm += L::w(i) * third_hermite<L>(i, b, mode) * third_hermite<L>(i, b, mode);
  }
  // In 2D the sum and the difference are the same polynomial, and each carries half.
  const double share = L::dimensions == 2 ? 0.5 : 1;
  return squared_norm < 1e-12 ? 0 : share * L::w(link) * third_hermite<L>(link, b, mode) / squared_norm;
}

template <class L, int link, int b, int mode, class T>
BRUIT_INLINE void add_third_order(T& sum, const T& moment) {
  constexpr double weight = third_order_weight<L>(link, b, mode);
  if constexpr (weight > 1e-12 || weight < -1e-12) {
    sum += T(weight) * moment;
  }
}

template <class L, class T>
BRUIT_INLINE void collide_regularised(T (&f)[L::q], const Moments<T>& m, const Symmetric<T>& stress,
                                      const T& rate) {
  const Vec<T>& j = m.momentum;
  const Vec<T>& u = m.velocity;
  const T keep = T(1) - rate;
  const T mean = (stress.xx + stress.yy + stress.zz) * T(1.0 / L::dimensions);
  const Vec<T> shear = {keep * stress.yz, keep * stress.xz, keep * stress.xy};
  const Symmetric<T> a = {j.x * u.x + keep * (stress.xx - mean),
                          j.y * u.y + keep * (stress.yy - mean),
                          L::dimensions == 2 ? T(0) : j.z * u.z + keep * (stress.zz - mean),
                          j.x * u.y + shear.z,
                          j.x * u.z + shear.y,
                          j.y * u.z + shear.x};

  // For each axis b, a_aab with a the next axis, and with a the one after.
  const Vec<T> twice = u + u;
  const Vec<T> next = {u.x * a.yy + twice.y * shear.z, u.y * a.zz + twice.z * shear.x,
                       u.z * a.xx + twice.x * shear.y};
  const Vec<T> after = {u.x * a.zz + twice.z * shear.y, u.y * a.xx + twice.x * shear.z,
                        u.z * a.yy + twice.y * shear.x};
  const T xyz = u.x * a.yz + u.y * shear.y + u.z * shear.z;

  const T base = m.density - T(1.5) * (a.xx + a.yy + a.zz);
  f[0] = T(L::w(0)) * base;
  each_pair<L>([&]<int i, int o>() {
    constexpr Int3 c = L::c(i);
    constexpr double w = L::w(i);
    T square = empty_sum<T>();
    add_signed<c.x * c.x>(square, a.xx);
    add_signed<c.y * c.y>(square, a.yy);
    add_signed<c.z * c.z>(square, a.zz);
    add_signed<c.x * c.y>(square, a.xy + a.xy);
    add_signed<c.x * c.z>(square, a.xz + a.xz);
    add_signed<c.y * c.z>(square, a.yz + a.yz);
    const T even = T(w) * base + T(4.5 * w) * square;
    T odd = T(3 * w) * along<L, i>(j);
    each<3>([&]<int b>() {
      add_third_order<L, i, b, 1>(odd, next[b] + after[b]);
      add_third_order<L, i, b, -1>(odd, next[b] - after[b]);
    });
    add_third_order<L, i, 0, 0>(odd, xyz);
    f[i] = even + odd;
    f[o] = even - odd;
  });
}

}  // namespace bruit::lbm
