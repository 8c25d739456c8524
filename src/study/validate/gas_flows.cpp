#include "study/validate/gas_flows.hpp"

#include <algorithm>

#include "study/examples.hpp"
#include "study/gas/gas_output.hpp"

namespace bruit::study {

GasSolved::GasSolved(const GasCase& setup, const Worker& worker, const Flow& start)
    : plan(plan_gas(setup, worker)), simulation(plan, worker) {
  if (start) {
    simulation.start_from(start);
  }
  while (!simulation.is_over()) {
    simulation.advance();
  }
  summary = summarise(simulation);
  flows = simulation.solver().flow(0);
}

GasSolved::GasSolved(const Validator& validator, const std::string& name,
                     const std::vector<std::string>& overrides, const Flow& start)
    : GasSolved(gas_example(name, overrides), {validator.device()}, start) {
  if (summary.status > Status::finished) {
    throw FailedRun(name + ": " + summary.warnings.back());
  }
}

blood::Series GasSolved::along(const std::string& patch, const std::string& column) const {
  const std::vector<geometry::Patch>& patches = plan.problem.grid.patches;
  const std::vector<io::Column> table = surface_table(
      simulation,
      static_cast<int>(std::ranges::find(patches, patch, &geometry::Patch::name) - patches.begin()));
  return {table.at(0).values,
          table.at(std::ranges::find(table, column, &io::Column::name) - table.begin()).values};
}

gas::Primitive<double> carried_vortex(const gas::Vec2<double>& place, double time) {
  constexpr double gamma = 1.4;
  const gas::Vec2<double> stream = {std::sqrt(3.0) / 4, 0.25};
  const gas::Vec2<double> from = place - gas::Vec2<double>{7, 7.5} - stream * time;
  const double swirl = 0.3 * std::exp((1 - dot(from, from)) / 2);
  const double temperature = 1 - (gamma - 1) / 2 * swirl * swirl;
  const double density = std::pow(temperature, 1 / (gamma - 1));
  return {density, stream + gas::Vec2<double>{-from.y, from.x} * swirl, density * temperature / gamma};
}

}  // namespace bruit::study
