// The grid, time step and method that suit a vessel, for users who do not name their own.
#pragma once

#include "blood/forecast.hpp"
#include "lbm/method.hpp"

namespace bruit::blood {

// The opening with the narrowest section on the way to it.
int narrowest_branch(const Vessel& vessel);

// The longest step that the fluid's viscosity allows.
double viscous_step(const Fluid& fluid, double spacing);

// The least speed of sound that a pressure drop allows.
double sound_for_drop(double drop_over_density, bool unsteady, lbm::Equilibrium equilibrium);

double choose_spacing(const Vessel& vessel, const Forecast& forecast);
double choose_step(const Vessel& vessel, const Forecast& forecast, double spacing,
                   lbm::Equilibrium equilibrium);

// The speed of the lattice's artificial sound.
double sound_speed(double spacing, double step);

// Kinematic. It holds the cell Reynolds number near 3, and so is the same fluid whatever the time step.
double sponge_viscosity(const Forecast& forecast, double spacing);

// The flow starts from rest, and has caught up with the inflow after this long.
double start_time(const Vessel& vessel, const Forecast& forecast, double sound);
// From 1 to 0 as `x` goes from 0 to 1, with no jump in slope or curvature to set off sound.
double fade(double x);

}  // namespace bruit::blood
