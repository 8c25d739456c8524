// The fluid, and the size in SI of one lattice unit of each kind.
#pragma once

#include "lbm/solver.hpp"

namespace bruit::lattice {

struct Fluid {
  double density = 1060;
  double viscosity = 0.004;  // dynamic; at infinite shear if the fluid thins
  std::optional<lbm::CarreauYasuda> thinning = std::nullopt;

  double kinematic_viscosity() const { return viscosity / density; }
};

struct Scales {
  double spacing = 1;
  double step = 1;
  double density = 1;

  double velocity() const { return spacing / step; }
  double sound() const { return lbm::sound_speed * spacing / step; }  // which is artificial
  double viscosity() const { return spacing * velocity(); }           // kinematic
  double pressure() const { return density * velocity() * velocity(); }
  double volume() const { return spacing * spacing * spacing; }
  double flow() const { return volume() / step; }
  double resistance() const { return pressure() / flow(); }
  double force() const { return pressure() * spacing * spacing; }

  lbm::Physics physics_of(const Fluid& fluid, double peak_speed) const {
    lbm::Physics physics = {.viscosity = fluid.kinematic_viscosity() / viscosity(),
                            .peak_speed = peak_speed / velocity(),
                            .thinning = fluid.thinning};
    if (physics.thinning) {
      physics.thinning->zero_shear /= density * viscosity();
      physics.thinning->infinite_shear /= density * viscosity();
      physics.thinning->time /= step;
    }
    return physics;
  }
};

}  // namespace bruit::lattice
