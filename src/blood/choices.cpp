#include "blood/choices.hpp"

#include <algorithm>
#include <cmath>

#include "lbm/default_method.hpp"
#include "lbm/stencil.hpp"

namespace bruit::blood {

int narrowest_branch(const Vessel& vessel) {
  const geometry::CentreLines& lines = vessel.lines();
  int narrowest = -1;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const bool is_root = lines.root_of(k) == lines.ends[k];
    if (!is_root &&
        (narrowest < 0 || lines.narrowest_before(k).width < lines.narrowest_before(narrowest).width)) {
      narrowest = k;
    }
  }
  return narrowest;
}

double choose_spacing(const Vessel& vessel, const Forecast& forecast) {
  const double width = vessel.lines().narrowest_before(narrowest_branch(vessel)).width;
  const auto for_nodes = [&](double nodes) { return std::cbrt(vessel.shape().volume() / nodes); };
  double wanted = std::clamp(width / 12, std::min(for_nodes(4e6), width / 5), for_nodes(5e4));
  // A laminar flow is worth some more nodes if they spare it the eddy model, which would thicken it.
  const double plain =
      0.9 * lbm::most_cell_reynolds * vessel.fluid().kinematic_viscosity() / forecast.peak_speed;
  if (forecast.peak_reynolds < lbm::most_laminar_reynolds && plain > for_nodes(5e5)) {
    wanted = std::min(wanted, plain);
  }
  // Two digits, so that round-off in the geometry does not change it.
  const double digit = std::pow(10, std::floor(std::log10(wanted)) - 1);
  return std::round(wanted / digit) * digit;
}

double sound_speed(double spacing, double step) {
  return lbm::sound_speed * spacing / step;
}

double sponge_viscosity(const Forecast& forecast, double spacing) {
  return 0.3 * forecast.peak_speed * spacing;
}

double start_time(const Vessel& vessel, const Forecast& forecast, double sound) {
  const double quiet = 8 * forecast.acoustic_length / sound;
  return vessel.period() > 0 ? std::min(quiet, vessel.period() / 4) : quiet;
}

double fade(double x) {
  x = std::clamp(x, 0.0, 1.0);
  return 1 - x * x * x * (10 + x * (6 * x - 15));
}

// Above a lattice viscosity of 0.1, the walls' true position starts to depend on it. A thinning fluid is
// thickest where it is least sheared, away from walls, and may go higher there.
double viscous_step(const Fluid& fluid, double spacing) {
  const double viscosity =
      fluid.thinning ? std::max(fluid.viscosity, fluid.thinning->zero_shear / 3) : fluid.viscosity;
  return 0.1 * spacing * spacing * fluid.density / viscosity;
}

// Density must stay within 1% where it enters the answer. In a steady flow with the incompressible
// equilibrium it does not, but filling the lattice to more than 10% would take most of the run.
double sound_for_drop(double drop_over_density, bool unsteady, lbm::Equilibrium equilibrium) {
  return std::sqrt(drop_over_density / (unsteady || equilibrium == lbm::Equilibrium::standard ? 0.01 : 0.1));
}

double choose_step(const Vessel& vessel, const Forecast& forecast, double spacing,
                   lbm::Equilibrium equilibrium) {
  constexpr double mach = 0.17;
  double sound = forecast.peak_speed / mach;
  // Separate lumens share one gauge, so the difference between their pressures also becomes one of density.
  sound = std::max(sound, sound_for_drop(forecast.peak_drop / vessel.fluid().density,
                                         vessel.period() > 0 || !vessel.is_one_lumen(), equilibrium));
  if (vessel.period() > 0) {
    // Sound crosses the vessel many times while the inflow rises.
    sound = std::max(sound, 12 * forecast.acoustic_length / forecast.rise_time);
  }
  const double viscous_limit = viscous_step(vessel.fluid(), spacing);
  return sound > 0 ? std::min(viscous_limit, lbm::sound_speed * spacing / sound) : viscous_limit;
}

}  // namespace bruit::blood
