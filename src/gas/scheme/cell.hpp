// A quadrilateral's shape. Its corners are (i, j), (i + 1, j), (i + 1, j + 1) and (i, j + 1).
#pragma once

#include "gas/scheme/state.hpp"

namespace bruit::gas {

template <class T>
struct Cell {
  // Half of each diagonal's normal. The integral of a gradient is (f2 - f0) towards_2 + (f3 - f1) towards_3.
  Vec2<T> towards_2;
  Vec2<T> towards_3;
  T area;
  T depth;  // the radius of an axisymmetric cell, and otherwise 1

  BRUIT_INLINE T volume() const { return area * depth; }
  BRUIT_INLINE Vec2<T> across_i() const { return towards_2 - towards_3; }
  BRUIT_INLINE Vec2<T> across_j() const { return towards_2 + towards_3; }
};

template <class T>
BRUIT_INLINE Cell<T> cell_of(const Vec2<T>& p0, const Vec2<T>& p1, const Vec2<T>& p2, const Vec2<T>& p3,
                             bool axisymmetric) {
  const Vec2<T> even = p2 - p0;
  const Vec2<T> odd = p3 - p1;
  const T twice_area = even.x * odd.y - even.y * odd.x;
  const T half = select(twice_area < T(0), T(-0.5), T(0.5));
  return {{odd.y * half, -odd.x * half},
          {-even.y * half, even.x * half},
          twice_area * half,
          axisymmetric ? T(0.25) * (p0.y + p1.y + p2.y + p3.y) : T(1)};
}

// What a cell gives each of its corners.
template <class T>
struct Shares {
  Conserved<T> corner[4];

  // All get `common`. The others are fluxes across the diagonals, into corners 2 and 3.
  BRUIT_INLINE static Shares of(const Conserved<T>& common, const Conserved<T>& to_2,
                                const Conserved<T>& to_3) {
    return {{common - to_2, common - to_3, common + to_2, common + to_3}};
  }
};

}  // namespace bruit::gas
