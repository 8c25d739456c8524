// Smagorinsky's eddy viscosity, C^2 |S| in lattice units. The strain S is the node's own stress over the
// relaxation time, which makes a quadratic for that time (Hou, Sterling, Chen and Doolen 1996):
//
//   tau = (tau_0 + sqrt(tau_0^2 + 18 sqrt(2) C^2 |stress|)) / 2
#pragma once

#include <numbers>

#include "lbm/collision/moments.hpp"

namespace bruit::lbm {

inline constexpr double smagorinsky_constant = 0.1;

template <class T>
BRUIT_INLINE T relaxation_time_smagorinsky(const T& tau, const Symmetric<T>& stress) {
  constexpr double factor = 18 * std::numbers::sqrt2 * smagorinsky_constant * smagorinsky_constant;
  return T(0.5) * (tau + root(tau * tau + T(factor) * root(stress.squared())));
}

}  // namespace bruit::lbm
