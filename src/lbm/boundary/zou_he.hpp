// Velocity or pressure on a flat side with the nodes on it (Zou and He 1997; Hecht and Harting 2010).
//
// A population that would arrive from outside is its opposite plus the difference of their equilibria,
//
//   f_i = f_o + 6 w c.j,
//
// and these unknowns then share out whatever momentum along the side is still missing. Their sum gives
// the density from the velocity, or the normal velocity from the density. At an edge or corner some pairs
// are unknown both ways, and make up the density. The papers take that from a neighbour. To stay local, it
// is here what the populations at rest and along the axes imply, since those carry no shear stress.
#pragma once

#include "lbm/method/stencil.hpp"

namespace bruit::lbm {

template <class T>
struct SideValues {
  Vec<T> velocity;  // or, where the density is held, the inward normal
  T density;
  T holds_density;  // 1 or 0
};

// unknown(i) is 1 or 0. With the standard equilibrium, momentum is velocity times density.
template <class L, class T, class Unknown>
BRUIT_INLINE void zou_he(T (&f)[L::q], Unknown unknown, const SideValues<T>& side, bool standard) {
  // What the populations would add up to at rest, and what the velocity adds; in all, and for the short
  // links.
  T known = f[0];
  T inflow = T(0);
  T short_known;
  T short_inflow;
  T buried_weight = T(0);
  each_pair<L>([&]<int i, int o>() {
    constexpr double w = L::w(i);
    const T a = unknown(i);
    const T b = unknown(o);
    known += (T(1) - a) * (T(1) + b) * f[i] + (T(1) - b) * (T(1) + a) * f[o];
    inflow += T(6 * w) * (a - b) * along<L, i>(side.velocity);
    buried_weight += T(2 * w) * a * b;
    if constexpr (o == 2 * L::dimensions) {
      short_known = known;
      short_inflow = inflow;
    }
  });
  constexpr double short_weight = L::w(0) + 2 * L::dimensions * L::w(1);
  constexpr double short_kinetic = 9 * L::w(1) - 1.5 * short_weight;
  const auto at_edge = T(0) < buried_weight;
  const T holds_velocity = T(1) - side.holds_density;
  const T compressible = standard ? holds_velocity : T(0);
  const T short_sum = short_known + short_inflow - T(short_kinetic) * dot(side.velocity, side.velocity);
  const T implied = select(at_edge, short_sum, known + inflow) /
                    select(at_edge, T(short_weight), T(1) - compressible * inflow);
  const T density = side.holds_density * side.density + holds_velocity * implied;
  const T scale = side.holds_density * (density - known) + holds_velocity + compressible * density;
  const Vec<T> j = side.velocity * scale;
  const T buried_level = (density - known - inflow * scale) / larger(buried_weight, T(1e-3));

  Vec<T> missing = j;
  Vec<T> sharers = {T(0), T(0), T(0)};
  each_pair<L>([&]<int i, int o>() {
    constexpr Int3 c = L::c(i);
    constexpr double w = L::w(i);
    const T a = unknown(i);
    const T b = unknown(o);
    const T odd = T(3 * w) * along<L, i>(j);
    const T even = a * b * T(w) * buried_level + (T(1) - a) * (f[i] - odd) + (T(1) - b) * (f[o] + odd);
    f[i] += a * (even + odd - f[i]);
    f[o] += b * (even - odd - f[o]);
    each<3>([&]<int axis>() {
      add_signed<-c[axis]>(missing[axis], f[i] - f[o]);
      add_signed<c[axis] * c[axis]>(sharers[axis], a + b);
    });
  });
  each<3>([&]<int axis>() { missing[axis] = missing[axis] / larger(sharers[axis], T(1)); });
  each_pair<L>([&]<int i, int o>() {
    f[i] += unknown(i) * along<L, i>(missing);
    f[o] -= unknown(o) * along<L, i>(missing);
  });
}

}  // namespace bruit::lbm
