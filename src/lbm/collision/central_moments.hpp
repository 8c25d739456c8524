// Between the populations of D2Q9 or D3Q27 and their moments about the flow's velocity, one axis at a time
// (Geier, Schoenherr, Pasquali and Krafczyk 2015).
//
// k[a][b][c] is the sum of f (c_x - u_x)^a (c_y - u_y)^b (c_z - u_z)^c, or the population whose link has
// those components, with 2 for -1. Every quantity is held as its excess over the fluid at rest.
#pragma once

#include "lbm/collision/moments.hpp"

namespace bruit::lbm {

template <class T>
using Cube = T[3][3][3];

template <class L, int link, class T>
BRUIT_INLINE T& population(Cube<T>& k) {
  constexpr Int3 c = L::c(link);
  return k[(c.x + 3) % 3][(c.y + 3) % 3][(c.z + 3) % 3];
}

// Of the fluid at rest, along one axis.
BRUIT_INLINE constexpr double rest_moment(int order) {
  return order == 0 ? 1 : order == 1 ? -0.0 : 1.0 / 3;
}
BRUIT_INLINE constexpr double rest_population(int index) {
  return index == 0 ? 2.0 / 3 : 1.0 / 6;
}

// Calls body(k0, k1, k2, rest) for each row of the cube along `axis`, when the axes before it hold
// populations and those after it moments. `rest` is what the fluid at rest has in place of the row's moment
// 0. Where that is nothing it is minus zero, whose addition a compiler removes.
template <class L, int axis, class T, class Body>
BRUIT_INLINE void each_row(Cube<T>& k, Body body) {
  constexpr int depth = L::dimensions == 3 ? 3 : 1;
  each<3 * depth>([&]<int n>() {
    constexpr int a = n / depth;
    constexpr int b = n % depth;
    if constexpr (axis == 0) {
      body(k[0][a][b], k[1][a][b], k[2][a][b], a == 1 ? rest_moment(a) : rest_moment(a) * rest_moment(b));
    } else if constexpr (axis == 1) {
      body(k[a][0][b], k[a][1][b], k[a][2][b], rest_population(a) * rest_moment(b));
    } else {
      body(k[a][b][0], k[a][b][1], k[a][b][2], rest_population(a) * rest_population(b));
    }
  });
}

// These two go through the axes by recursion, since GCC would leave a loop's body as a call.
template <class L, int axis = L::dimensions - 1, class T>
BRUIT_INLINE void to_central_moments(Cube<T>& k, const Vec<T>& u) {
  each_row<L, axis>(k, [&](T& k0, T& k1, T& k2, double rest) {
    const T first = k1 - k2;
    const T second = k1 + k2;
    k0 += second;
    k1 = first - u[axis] * (k0 + T(rest));
    k2 = second - u[axis] * (k1 + first);
  });
  if constexpr (axis > 0) {
    to_central_moments<L, axis - 1>(k, u);
  }
}

template <class L, int axis = 0, class T>
BRUIT_INLINE void to_populations(Cube<T>& k, const Vec<T>& u) {
  each_row<L, axis>(k, [&](T& k0, T& k1, T& k2, double rest) {
    const T carried = u[axis] * (k0 + T(rest));
    const T first = k1 + carried;
    const T second = k2 + u[axis] * (k1 + first);
    k0 -= second;
    const T half = T(0.5) * second;
    k1 = half + T(0.5) * first;
    k2 = half - T(0.5) * first;
  });
  if constexpr (axis + 1 < L::dimensions) {
    to_populations<L, axis + 1>(k, u);
  }
}

}  // namespace bruit::lbm
