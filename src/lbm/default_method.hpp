// The collision and eddy model that a flow needs in order to be stable and accurate.
#pragma once

#include "lbm/method.hpp"

namespace bruit::lbm {

// `reynolds` is on the flow's mean speed and width, and `cell_reynolds` on its peak speed and the spacing.
constexpr Collision default_collision(double reynolds, double cell_reynolds) {
  return reynolds < 300 && cell_reynolds < 10 ? Collision::bgk : Collision::regularised;
}

constexpr Turbulence default_turbulence(double reynolds, double cell_reynolds) {
  return reynolds < 1000 && cell_reynolds < 50 ? Turbulence::none : Turbulence::smagorinsky;
}

}  // namespace bruit::lbm
