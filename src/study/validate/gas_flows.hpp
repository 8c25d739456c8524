// What the compressible validation cases share.
#pragma once

#include "study/gas/gas_summary.hpp"
#include "study/validate/validator.hpp"

namespace bruit::study {

// A run that writes no files.
class GasSolved {
 public:
  using Flow = std::function<gas::Primitive<double>(const gas::Vec2<double>&)>;

  // `start` replaces the case's initial flow.
  GasSolved(const GasCase& setup, const Worker& worker, const Flow& start = {});
  // An example or a case from validation/cases. Throws FailedRun unless it converges or finishes.
  GasSolved(const Validator& validator, const std::string& name,
            const std::vector<std::string>& overrides = {}, const Flow& start = {});

  const GasCoefficients& total() const { return summary.forces.back().coefficients.value(); }
  // One column of a patch's table against x, in the patch's order.
  blood::Series along(const std::string& patch, const std::string& column) const;
  // Of the first block.
  const gas::Primitive<double>& at(int i, int j) const {
    return flows[simulation.solver().mesh().number({0, i, j})];
  }

  GasPlan plan;
  GasSimulation simulation;
  GasSummary summary;
  std::vector<gas::Primitive<double>> flows;
};

// An isentropic vortex in the stream of validation/cases/vortex.toml, at a time.
gas::Primitive<double> carried_vortex(const gas::Vec2<double>& place, double time);

}  // namespace bruit::study
