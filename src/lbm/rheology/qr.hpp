// Verstappen's QR eddy viscosity (2011), C max(r, 0) / q with q = S:S / 2 and r = -det S. It needs only
// the node's own strain, and vanishes in plain shear, so at walls and in any 2D flow. With the strain as
// stress over relaxation time,
//
//   tau = (tau_0 + sqrt(tau_0^2 + 36 C max(det s, 0) / s:s)) / 2,   s = the stress less its trace
#pragma once

#include <numbers>

#include "lbm/collision/moments.hpp"

namespace bruit::lbm {

// The Poincare constant of a cubic cell.
inline constexpr double qr_constant = 1 / (std::numbers::pi * std::numbers::pi);

template <class T>
BRUIT_INLINE T relaxation_time_qr(const T& tau, Symmetric<T> s) {
  const T mean = (s.xx + s.yy + s.zz) * T(1.0 / 3);
  s.xx -= mean;
  s.yy -= mean;
  s.zz -= mean;
  const T determinant = s.xx * (s.yy * s.zz - s.yz * s.yz) - s.xy * (s.xy * s.zz - s.yz * s.xz) +
                        s.xz * (s.xy * s.yz - s.yy * s.xz);
  const T ratio = larger(determinant, T(0)) / (s.squared() + T(1e-30));
  return T(0.5) * (tau + root(tau * tau + T(36 * qr_constant) * ratio));
}

}  // namespace bruit::lbm
