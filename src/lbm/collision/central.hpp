// A collision of central moments (Geier, Greiner and Korvink 2006) whose steady flows do not depend on the
// time step. Each moment relaxes at a rate 1 / (1/2 + L). With U the peak speed that is expected anywhere,
//
//   shear stress                L = 3 viscosity
//   its trace, orders 4 and 6   L_even = 3 viscosity + A |u|
//   orders 3 and 5              L_odd = (1/2) / (8 viscosity + A |u| + 1.25 U)
//
// A steady flow is the same at any step if every even L is in proportion to the step, and every odd one in
// inverse proportion (d'Humieres and Ginzburg 2009). The usual fixed rates are a viscosity per step instead,
// which swamps the fluid's where the flow is slow or the step short. L_even damps the shortest waves, as
// upwinding does. In a slow flow L L_odd is 3/16, at which bounce-back is exact for a parabola.
//
// A bulk viscosity would damp sound, but it also turns a wall's small errors in mass into pressures, which
// drive eddies. Instead, the population at rest takes only half of each step's change, and the moving ones
// share the other half. That population follows the density, so its lag damps sound in the same way. It does
// not change in a steady flow, so there the lag does nothing.
#pragma once

#include "compute/quick.hpp"
#include "lbm/collision/central_moments.hpp"
#include "lbm/collision/damping.hpp"

namespace bruit::lbm {

// Adds `share` times what the moments of orders 2 and 3 bring about in those two and four orders higher.
template <class L, class T>
BRUIT_INLINE void add_implied_moments(Cube<T>& k, double share) {
  const T third = T(share / 3);
  k[2][2][0] += third * (k[2][0][0] + k[0][2][0]);
  if constexpr (L::dimensions == 3) {
    k[2][0][2] += third * (k[2][0][0] + k[0][0][2]);
    k[0][2][2] += third * (k[0][2][0] + k[0][0][2]);
    k[2][1][1] += third * k[0][1][1];
    k[1][2][1] += third * k[1][0][1];
    k[1][1][2] += third * k[1][1][0];
    k[1][2][2] += third * (k[1][2][0] + k[1][0][2]);
    k[2][1][2] += third * (k[2][1][0] + k[0][1][2]);
    k[2][2][1] += third * (k[2][0][1] + k[0][2][1]);
    k[2][2][2] += T(share / 9) * (k[2][0][0] + k[0][2][0] + k[0][0][2]);
  }
}

// The lattice lacks u^3 in its third moments, and the terms in u_a^2 du_a/da make up for that.
template <class L, class T>
BRUIT_INLINE void relax_normal_stresses(Cube<T>& k, const Vec<T>& u, const T& rate, const T& keep_trace) {
  T* const normal[] = {&k[2][0][0], &k[0][2][0], &k[0][0][2]};
  T mean = empty_sum<T>();
  each<L::dimensions>([&]<int a>() { mean += *normal[a]; });
  mean *= T(1.0 / L::dimensions);
  const T shear_weight = T(1) - T(0.5) * rate;
  T all_missing = empty_sum<T>();
  each<L::dimensions>([&]<int a>() {
    const T stretch = *normal[a] - mean;
    const T missing = T(4.5) * u[a] * u[a] * (rate * stretch + (T(1) - keep_trace) * mean);
    *normal[a] = (T(1) - rate) * stretch + shear_weight * missing;
    all_missing += missing;
  });
  const T shared = (rate - T(1) + keep_trace) * T(0.5 / L::dimensions) * all_missing + keep_trace * mean;
  each<L::dimensions>([&]<int a>() { *normal[a] += shared; });
}

// With a `memory` of 0 instead of 1, the trace and the moments above the second are forgotten. `steady_rest`
// is what the collision would leave at rest in a steady flow.
template <class L, class T, class Real>
BRUIT_INLINE void collide_central(T (&f)[L::q], const Moments<T>& m, const T& tau, const T& rate,
                                  const T& inertia, const T& memory, const T& steady_rest,
                                  const Damping<Real>& damping) {
  const T lightness = T(1) / inertia;
  Cube<T> k;
  each<L::q>([&]<int i>() {
    constexpr double w = L::w(i);
    population<L, i>(k) = (f[i] - T(w) * m.density) * lightness;
  });
  to_central_moments<L>(k, m.velocity);

  const T upwinding = T(damping.upwinding) * compute::quick_root(dot(m.velocity, m.velocity) + T(1e-30));
  const T even_time = tau + upwinding;
  const T softened = (tau - T(0.5)) * T(8.0 / 3) + upwinding + T(damping.softening);
  const T rebound = (T(1) - memory) * T(damping.driven_rebound);
  const T keep_even = memory - memory * compute::quick_inverse(even_time) - rebound;
  const T keep_odd = memory - memory * T(2) * softened * compute::quick_inverse(softened + T(1)) + rebound;
  add_implied_moments<L>(k, -1);
  relax_normal_stresses<L>(k, m.velocity, rate, keep_even);
  each<L::q>([&]<int i>() {
    constexpr Int3 c = L::c(i);
    constexpr int order = (c.x + 3) % 3 + (c.y + 3) % 3 + (c.z + 3) % 3;
    if constexpr (order > 2 || (order == 2 && dot(c, c) == 2)) {
      population<L, i>(k) *= order == 2 ? T(1) - rate : order % 2 == 1 ? keep_odd : keep_even;
    }
  });
  add_implied_moments<L>(k, 1);

  to_populations<L>(k, m.velocity);
  constexpr double at_rest = L::w(0);
  const T lag = T(0.5) * (inertia * population<L, 0>(k) + T(at_rest) * m.density - steady_rest);
  const T density = m.density + lag * T(1 / (1 - at_rest));
  f[0] = steady_rest + lag;
  each<L::q - 1>([&]<int n>() {
    constexpr double w = L::w(n + 1);
    f[n + 1] = inertia * population<L, n + 1>(k) + T(w) * density;
  });
}

}  // namespace bruit::lbm
