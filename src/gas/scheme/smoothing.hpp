// Second- and fourth-difference smoothing with a pressure switch (Jameson, Schmidt and Turkel 1981), as a
// flux along each edge from node b to node a:
//
//   reach (e2 (Ub - Ua) - e4 (bend_b - bend_a)),   e2 = k2 max(switch_a, switch_b),   e4 = max(0, k4 - e2)
//
// A node's bend and switch are second differences along the edge's grid line, and zero where that ends.
#pragma once

#include "gas/scheme/settings.hpp"

namespace bruit::gas {

// More would make a step unstable.
inline constexpr double most_second_smoothing = 0.2;

template <class T>
struct Sample {
  Conserved<T> state;
  T pressure;
};

template <class T>
struct Bend {
  Conserved<T> state;
  T pressure_switch;
};

template <class T>
BRUIT_INLINE Bend<T> bend_at(const Sample<T>& before, const Sample<T>& here, const Sample<T>& after) {
  const T sides = before.pressure + after.pressure;
  return {(after.state - here.state) - (here.state - before.state),
          magnitude(sides - T(2) * here.pressure) * quick_inverse(sides + T(2) * here.pressure)};
}

template <class T, class Real>
BRUIT_INLINE Conserved<T> smoothing_flux(const Conserved<T>& rise, const Bend<T>& a, const Bend<T>& b,
                                         const T& reach, const Scheme<Real>& scheme) {
  const T second = smaller(T(scheme.second_smoothing) * larger(a.pressure_switch, b.pressure_switch),
                           T(most_second_smoothing));
  const T fourth = larger(T(scheme.fourth_smoothing) - second, T(0));
  return rise * (reach * second) - (b.state - a.state) * (reach * fourth);
}

}  // namespace bruit::gas
