// The cumulant collision on D3Q27 (Geier, Schoenherr, Pasquali and Krafczyk 2015), with every rate but
// the shear rate set to 1.
//
// All cumulants above the second then vanish, so the new populations are those of a Gaussian with mean u
// and covariance I/3 + s, where s is the relaxed stress. Its central moments follow from Isserlis's
// theorem.
#pragma once

#include "lbm/collision/central_moments.hpp"

namespace bruit::lbm {

template <class L, class T>
BRUIT_INLINE void collide_cumulant(T (&f)[L::q], const Moments<T>& m, const Symmetric<T>& stress,
                                   const T& rate, const T& inertia) {
  static_assert(L::q == 27);
  const Vec<T>& u = m.velocity;
  const T lightness = T(1) / inertia;
  const T keep = (T(1) - rate) * lightness;
  const T trace = stress.xx + stress.yy + stress.zz;
  const Vec<T> stretch = {stress.xx - trace * T(1.0 / 3), stress.yy - trace * T(1.0 / 3),
                          stress.zz - trace * T(1.0 / 3)};

  // The lattice lacks u^3 in its third moments; these terms in u_a^2 du_a/da make up for that.
  const auto cubic = [&](const T& speed, const T& along_axis) {
    return speed * speed * lightness * (T(4.5) * rate * along_axis + T(1.5) * trace);
  };
  const Vec<T> missing = {cubic(u.x, stretch.x), cubic(u.y, stretch.y), cubic(u.z, stretch.z)};
  const T shear_weight = T(1) - T(0.5) * rate;
  const T shared = (T(0.5) - shear_weight) * T(1.0 / 3) * (missing.x + missing.y + missing.z);
  const Vec<T> d = stretch * keep + missing * shear_weight + Vec<T>{shared, shared, shared};
  const Vec<T> variance = d + Vec<T>{T(1.0 / 3), T(1.0 / 3), T(1.0 / 3)};
  const T xy = keep * stress.xy;
  const T xz = keep * stress.xz;
  const T yz = keep * stress.yz;

  Cube<T> k;
  each<27>([&]<int n>() { k[n / 9][n / 3 % 3][n % 3] = T(0); });
  k[2][0][0] = d.x;
  k[0][2][0] = d.y;
  k[0][0][2] = d.z;
  k[1][1][0] = xy;
  k[1][0][1] = xz;
  k[0][1][1] = yz;
  k[2][2][0] = d.x * variance.y + d.y * T(1.0 / 3) + T(2) * xy * xy;
  k[2][0][2] = d.x * variance.z + d.z * T(1.0 / 3) + T(2) * xz * xz;
  k[0][2][2] = d.y * variance.z + d.z * T(1.0 / 3) + T(2) * yz * yz;
  k[2][1][1] = variance.x * yz + T(2) * xy * xz;
  k[1][2][1] = variance.y * xz + T(2) * xy * yz;
  k[1][1][2] = variance.z * xy + T(2) * xz * yz;
  k[2][2][2] = k[2][2][0] * variance.z + d.z * T(1.0 / 9) + T(2) * (xz * k[1][2][1] + yz * k[2][1][1]);

  to_populations<L>(k, u);
  each<27>([&]<int i>() {
    constexpr double w = L::w(i);
    f[i] = inertia * population<L, i>(k) + T(w) * m.density;
  });
}

}  // namespace bruit::lbm
