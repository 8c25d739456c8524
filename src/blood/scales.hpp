// The size in SI of one lattice unit of each kind.
#pragma once

#include "blood/conditions.hpp"
#include "lbm/solver.hpp"

namespace bruit::blood {

struct Scales {
  double spacing = 1;
  double step = 1;
  double density = 1;

  double velocity() const { return spacing / step; }
  double viscosity() const { return spacing * velocity(); }  // kinematic
  double pressure() const { return density * velocity() * velocity(); }
  double volume() const { return spacing * spacing * spacing; }
  double flow() const { return volume() / step; }
  double resistance() const { return pressure() / flow(); }
  double force() const { return pressure() * spacing * spacing; }

  lbm::Physics physics_of(const Fluid& fluid) const {
    lbm::Physics physics = {.viscosity = fluid.kinematic_viscosity() / viscosity(),
                            .thinning = fluid.thinning};
    if (physics.thinning) {
      physics.thinning->zero_shear /= density * viscosity();
      physics.thinning->infinite_shear /= density * viscosity();
      physics.thinning->time /= step;
    }
    return physics;
  }
};

}  // namespace bruit::blood
