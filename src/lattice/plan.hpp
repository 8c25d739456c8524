// Steps that a vessel and a box both take on the way from a case to a grid, a time step and a method.
#pragma once

#include "lattice/case.hpp"
#include "lattice/convergence.hpp"
#include "run/context.hpp"

namespace bruit::lattice {

struct Plan {
  struct Level {
    double spacing = 0;
    std::int64_t fluid_nodes = 0;  // whose results count
    std::int64_t nodes = 0;        // with those in extensions and overlaps
    int steps = 1;                 // to one of level 0
  };

  // Of all parts.
  std::vector<Level> levels;
  int emptied_levels = 0;  // before those, which finer regions have left without fluid
  std::int64_t fluid_nodes = 0;
  std::int64_t extension_nodes = 0;
  lbm::Method method;
  Timing timing;
  Scales scales;               // of level 0, as the timing is
  double period = 0;           // of the flow; 0 when it is driven steadily
  double start_time = 0;       // over which what drives it fades in
  double developed = 0;        // when the flow can first have forgotten its start
  std::optional<Drift> drift;  // if a steady flow may be found settled before that
  double expected_mach = 0;
  // If the step follows the cycle: the longest over the shortest, and the share of the steps that are left.
  int most_pace = 1;
  double share_of_steps = 1;
  double cells_across_narrowest = 0;
  double enough_spacing = 0;   // by the rules of thumb
  bool is_too_coarse = false;  // for the changes from grid to grid to show the error
  bool is_throttled = false;   // a flow must pass so few cells that its drop is half as large again, or more

  double first_judged() const { return drift ? drift->from : developed; }
  double named_spacing() const { return scales.spacing * (1 << emptied_levels); }  // by grid.spacing
  double finest_spacing() const { return levels.back().spacing; }
  double nodes() const;
  // Of one node, in one step of level 0.
  double updates_per_step() const;
};

// Gives the case the choices that its first run made. Throws InputError if it asks for another time step.
void adopt_choices(Case& setup, parallel::Archive& checkpoint);

// The case's own choices, and the defaults for the rest.
lbm::Method choose_method(const Case& setup, double reynolds, double cell_reynolds);

// What so many nodes need, over what is free once `freed` bytes on the devices have been given back.
double memory_excess(const Case& setup, const lbm::Method& method, double nodes, const Context& context,
                     double freed = 0);
// Throws ResourceError, naming a spacing that would fit.
void check_memory(const Case& setup, const lbm::Method& method, double nodes, double spacing,
                  const Context& context);

// Writes the plan's choices but the spacing into the case, and refuses a schedule or output that they make
// impossible.
void resolve(Case& setup, Plan& plan, const geometry::Grid& grid, const Context& context);

// The longest step that the fluid's viscosity allows.
double viscous_step(const Fluid& fluid, double spacing);

// The least speed of sound that a pressure drop allows.
double sound_for_drop(double drop_over_density, bool unsteady, lbm::Equilibrium equilibrium);

// From 1 to 0 as `x` goes from 0 to 1, with no jump in slope or curvature to set off sound.
double fade(double x);

// The step is shortened just enough to divide the duration, or else the period (0 when steady), unless the
// case gives both it and a number of steps. Throws InputError for a user's step at which `peak_speed` passes
// Mach 0.3.
Timing make_timing(const Case& setup, double spacing, double suggested_step, double peak_speed, double period,
                   int most_pace = 1);

}  // namespace bruit::lattice
