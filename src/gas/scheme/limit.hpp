// An impulsive start can empty a node in one iteration. Iterations that seek a steady state may be held back
// without changing it, so none takes more than a part of a node's density or pressure.
#pragma once

#include "gas/scheme/state.hpp"

namespace bruit::gas {

inline constexpr double largest_fall = 0.2;

// Negative if the density, or its product with the pressure, would fall below `least` times what it was.
template <class T>
BRUIT_INLINE T headroom(const Conserved<T>& now, const Conserved<T>& next, const T& least) {
  const auto product = [](const Conserved<T>& u) {
    return T(2) * u.mass * u.energy - dot(u.momentum, u.momentum);
  };
  return smaller(next.mass - least * now.mass, product(next) - least * product(now));
}

// The pressure is concave in the state, so along a change it stays above the line between its ends.
template <class T>
BRUIT_INLINE Conserved<T> limited(const Conserved<T>& now, Conserved<T> change) {
  const auto heat = [](const Conserved<T>& u) {
    return u.energy - T(0.5) * dot(u.momentum, u.momentum) * quick_inverse(u.mass);
  };
  const auto allowed = [](const T& before, const T& fall) {
    return select(T(largest_fall) * before < fall, T(largest_fall) * before * quick_inverse(fall), T(1));
  };
  change = change * allowed(now.mass, -change.mass);
  return change * allowed(heat(now), heat(now) - heat(now + change));
}

}  // namespace bruit::gas
