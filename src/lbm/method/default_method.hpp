// The collision and eddy model that a flow needs in order to be stable and accurate.
#pragma once

#include "lbm/method/method.hpp"

namespace bruit::lbm {

// `reynolds` is on the flow's mean speed and width, and `cell_reynolds` on its peak speed and the spacing.
// Above 3, BGK can diverge where a velocity is imposed: on Zou-He sides, and where flow leaves by an inlet.
constexpr Collision default_collision(double reynolds, double cell_reynolds) {
  return reynolds < 300 && cell_reynolds < 3 ? Collision::bgk : Collision::regularised;
}

// Without an eddy model.
inline constexpr double most_laminar_reynolds = 1000;
inline constexpr double most_cell_reynolds = 50;

constexpr Turbulence default_turbulence(double reynolds, double cell_reynolds) {
  return reynolds < most_laminar_reynolds && cell_reynolds < most_cell_reynolds ? Turbulence::none
                                                                                : Turbulence::smagorinsky;
}

}  // namespace bruit::lbm
