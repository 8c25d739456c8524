// A node's relaxation time from its own stress, for a fluid that thins and for an eddy model.
#pragma once

#include "lbm/method/method.hpp"
#include "lbm/rheology/carreau_yasuda.hpp"
#include "lbm/rheology/qr.hpp"
#include "lbm/rheology/smagorinsky.hpp"

namespace bruit::lbm {

// `tau` is the least that it may be. `rheology` is null for a Newtonian fluid.
template <class Real, class T, class Inertia>
BRUIT_INLINE T relaxation_time(T tau, const Symmetric<T>& stress, Inertia inertia,
                               const RheologyPiece* rheology, Turbulence turbulence) {
  if (rheology != nullptr) {
    const auto look_up = [&](Real size) { return static_cast<Real>(relaxation_time_of(rheology, size)); };
    tau = larger(tau, map_lanes(root(stress.squared()) / inertia(), look_up));
  }
  if (turbulence == Turbulence::smagorinsky) {
    tau = relaxation_time_smagorinsky(tau, stress);
  } else if (turbulence == Turbulence::qr) {
    tau = relaxation_time_qr(tau, stress);
  }
  return tau;
}

}  // namespace bruit::lbm
