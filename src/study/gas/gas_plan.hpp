// From a compressible case to the solver's problem, with every check of the input.
#pragma once

#include "case/gas/gas_case.hpp"
#include "gas/problem.hpp"
#include "study/timing.hpp"
#include "study/worker.hpp"

namespace bruit::study {

// One unit of the solver's, in SI.
struct GasScales {
  explicit GasScales(const GasCase& setup)
      : length(setup.reference.length),
        speed(setup.sound_speed()),
        density(setup.density()),
        temperature(setup.freestream.temperature),
        depth(setup.geometry.axisymmetric ? length : 1) {}

  double time() const { return length / speed; }
  double pressure() const { return density * speed * speed; }
  double area() const { return length * depth; }

  double length;
  double speed;
  double density;
  double temperature;
  double depth;  // a planar flow is one metre deep
};

// The free stream's part of a case.
struct Attitude {
  double mach = 0;
  double alpha = 0;

  gas::Vec2<double> direction() const { return {std::cos(alpha), std::sin(alpha)}; }
};

struct GasPlan {
  GasCase resolved;
  gas::Problem problem;
  std::int64_t nodes = 0;
  Timing timing;                 // whose step is zero if the flow is steady
  std::int64_t most_cycles = 0;  // of a steady run, or of a dual time step
  std::optional<Bounds> body;    // of closed planar walls in a far field, in reference lengths
  bool corrects_for_lift = false;

  GasScales scales() const { return GasScales(resolved); }
  Attitude attitude() const { return {resolved.freestream.mach, resolved.freestream.alpha}; }
  // At a place in reference lengths.
  gas::Primitive<double> initial(const Attitude& attitude, const gas::Vec2<double>& place) const;
};

GasPlan plan_gas(const GasCase& setup, const Worker& worker);

}  // namespace bruit::study
