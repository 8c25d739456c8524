// Viscous compressible flows against theory and published results.
#include <fmt/format.h>

#include <cmath>

#include "core/extremes.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::verify {

// Blasius' layer. If the smoothing mattered, halving it would show.
void validate_plate(Validator& validator) {
  for (const double smoothing : {0.016, 0.008}) {
    Series friction = GasSolved(validator, "plate", {fmt::format("solver.fourth_smoothing={}", smoothing)})
                          .along("plate", &aero::SurfaceValue::cf);
    for (std::size_t k = 0; k < friction.times.size(); ++k) {
      friction.values[k] *= std::sqrt(1e5 * friction.times[k]);
    }
    const Statistics found = friction.over({0.05, 0.9});
    validator.relative(
        fmt::format("Cf sqrt(Re x), farthest from theory on 0.05 to 0.9, smoothing {}", smoothing),
        found.max - 0.664 > 0.664 - found.min ? found.max : found.min, 0.664, 0.02);
  }
}

// The shear stress is even, so the energy equation gives the temperature as a parabola in the velocity, and
// the viscosity then gives the height at which each velocity is found.
void validate_couette(Validator& validator) {
  const GasSolved couette(validator, "couette");
  const aero::Scales scales = couette.plan.scales();
  const double lid = 272 / scales.speed;
  const double hot = 300 / scales.temperature;
  const double sutherland = 110.4 / scales.temperature;
  const double heating = 0.72 * 0.4 / 2 * lid * lid;
  constexpr int pieces = 2000;
  Series exact;
  double stress = 0;
  for (int k = 0; k <= pieces; ++k) {
    const auto temperature = [&](double part) { return 1 + (hot - 1) * part + heating * part * (1 - part); };
    exact.add(stress, temperature(1.0 * k / pieces));
    const double middle = temperature((k + 0.5) / pieces);
    stress += k < pieces
                  ? 0.4 / 20 * std::pow(middle, 1.5) * (1 + sutherland) / (middle + sutherland) * lid / pieces
                  : 0;
  }
  const blocks::Block& block = couette.plan.problem.grid.blocks[0];
  double error = 0;
  for (int j = 0; j < block.nj; ++j) {
    error = larger_or_nan(error, std::abs(1.4 * couette.at(0, j).pressure / couette.at(0, j).density -
                                          exact.at(block.at(0, j).y * stress)));
  }
  const double shear = stress * scales.pressure();
  validator.within("largest temperature error over the largest rise",
                   error / (exact.over({0, stress}).max - 1), 0, 0.01);
  validator.relative("force on the floor, N", couette.summary.forces[0].force.x, shear * 0.25, 0.01);
  validator.relative("heat into the floor, W", couette.summary.forces[0].heat,
                     shear * 0.25 * scales.speed * (hot - 1 + heating) / (0.4 * 0.72 * lid), 0.01);
}

// Three steps, each half the one before, on one grid. The cells' weights hold the step, so the error in space
// moves a little with it, and the grid must be fine enough to hide that.
void validate_dual_time(Validator& validator) {
  std::vector<std::vector<gas::Primitive<double>>> flows;
  for (const double step : {0.2, 0.1, 0.05}) {
    flows.push_back(GasSolved(validator, "vortex",
                              {"model=compressible-viscous", "freestream.reynolds=100", "grid.cells=[96, 96]",
                               "solver.tolerance=1e-6", fmt::format("time.step={} s", step)},
                              [](const gas::Vec2<double>& place) { return carried_vortex(place, 0); })
                        .flows);
  }
  const auto gap = [&](int coarser) {
    double sum = 0;
    for (std::size_t node = 0; node < flows[0].size(); ++node) {
      const gas::Vec2<double> difference = flows[coarser][node].velocity - flows[coarser + 1][node].velocity;
      sum += dot(difference, difference);
    }
    return std::sqrt(sum);
  };
  validator.at_least("order in time", std::log2(gap(0) / gap(1)), 2, 0.2);
}

// Swanson and Langer (2016).
void validate_naca_laminar(Validator& validator) {
  const GasSolved airfoil(
      validator, "naca0012",
      {"model=compressible-viscous", "freestream={mach=0.5, reynolds=5000}", "grid.cells=[256, 128]"});
  validator.relative("drag coefficient, Mach 0.5, Re 5000", airfoil.total().drag, 0.0556, 0.03);
}

// Williamson's measurements.
void validate_gas_cylinder(Validator& validator) {
  const GasSolved cylinder(validator, "cylinder_shedding");
  validator.within("Strouhal number, Re 140", cylinder.summary.strouhal.value_or(std::nan("")), 0.180, 0.004);
  validator.within("mean drag coefficient", cylinder.total().drag, 1.33, 0.05);
  validator.report("amplitude of the lift coefficient", cylinder.summary.forces.back().lift_amplitude);
}

}  // namespace bruit::verify
