// The method that a case gets where it leaves the choice open. docs/method.md gives the evidence.
#pragma once

#include <optional>

#include "lbm/method/method.hpp"

namespace bruit::lbm {

constexpr bool has_central_moments(Lattice lattice) {
  return lattice == Lattice::d2q9 || lattice == Lattice::d3q27;
}

// Whether it is stable at any cell Reynolds number without an eddy model.
constexpr bool is_robust(Collision collision) {
  return collision == Collision::central || collision == Collision::cumulant;
}

constexpr Lattice default_lattice(int dimensions, std::optional<Collision> collision, Schedule schedule) {
  const bool needs_corners = collision ? is_robust(*collision) : schedule != Schedule::resident;
  return dimensions == 2 ? Lattice::d2q9 : needs_corners ? Lattice::d3q27 : Lattice::d3q19;
}

constexpr Walls default_walls(Collision collision, Schedule schedule) {
  return collision == Collision::central && schedule != Schedule::resident ? Walls::quadratic
                                                                           : Walls::bouzidi;
}

// `reynolds` is on the flow's mean speed and width, and `cell_reynolds` on its peak speed and the spacing.
// Above 3, BGK can diverge where a velocity is imposed: on Zou-He sides, and where flow leaves by an inlet.
constexpr bool suits_bgk(double reynolds, double cell_reynolds) {
  return reynolds < 300 && cell_reynolds < 3;
}

constexpr Collision default_collision(Lattice lattice, bool is_slow) {
  return has_central_moments(lattice) ? Collision::central
         : is_slow                    ? Collision::bgk
                                      : Collision::regularised;
}

// The QR model leaves plain shear alone, but is zero in 2D.
constexpr Turbulence default_turbulence(Lattice lattice, Collision collision, double reynolds,
                                        double cell_reynolds) {
  return is_robust(collision) || (reynolds < 1000 && cell_reynolds < 50) ? Turbulence::none
         : lattice == Lattice::d2q9                                      ? Turbulence::smagorinsky
                                                                         : Turbulence::qr;
}

// Above this, a disturbance grows along a pipe of so many diameters until it raises the friction of a laminar
// flow.
constexpr double most_laminar_cell_reynolds(double diameters) {
  return diameters < 25 ? 120 : 80;
}
inline constexpr double most_laminar_reynolds = 2300;

}  // namespace bruit::lbm
