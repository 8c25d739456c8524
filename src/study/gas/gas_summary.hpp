// What a compressible run found, in SI. docs/compressible.md describes each entry.
#pragma once

#include "study/gas/gas_simulation.hpp"

namespace bruit::study {

// Past this, a steady run warns.
inline constexpr double most_gas_imbalance = 0.01;

struct GasSummary {
  struct Force {
    std::string name;
    Vec3 force;
    double heat = 0;
    std::optional<GasCoefficients> coefficients;
    double lift_amplitude = 0;
    double drag_amplitude = 0;
  };
  struct Opening {
    std::string name;
    double outflow = 0;
  };

  Status status = Status::finished;
  std::vector<std::string> warnings;
  std::optional<Vec3> failure;

  std::int64_t steps = 0;
  std::int64_t cycles = 0;
  blood::Window window;  // in seconds; the figures below are means over it
  std::optional<double> strouhal;
  std::vector<Force> forces;  // for each wall, and then "total"
  std::vector<Opening> openings;
  std::optional<double> mass_imbalance;
  double residual = 0;  // over its peak
  double peak_mach = 0;
  double last_change = 0;

  std::string device;
  int parts = 1;
  std::int64_t resumed_at = 0;  // the figures below cover only the steps since
  double point_iterations = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::size_t device_bytes = 0;

  bool believable() const { return status != Status::diverged && status != Status::implausible; }
  // For a run whose length is fixed, and so need not meet the tolerance itself.
  bool has_low_residual(const GasPlan& plan) const {
    return residual <= 100 * plan.resolved.solver.tolerance;
  }
  double speed() const { return point_iterations > 0 ? point_iterations / solve_seconds : 0; }
};

// All but the device and the times. A course that has not ended counts as interrupted.
GasSummary summarise(const GasSimulation& simulation, int course = 0);

// Such as "300 cycles".
std::string length_text(const GasSummary& summary, const GasPlan& plan);
// Such as "Euler, steady, 4 grids, f64".
std::string method_text(const GasPlan& plan);
std::string summary_json(const GasSummary& summary, const GasPlan& plan);
std::string summary_text(const GasSummary& summary, const GasPlan& plan);

}  // namespace bruit::study
