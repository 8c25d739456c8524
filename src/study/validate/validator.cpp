#include "study/validate/validator.hpp"

#include <algorithm>
#include <cmath>

#include "study/examples.hpp"
#include "study/solve.hpp"

namespace bruit::study {

bool Check::passed() const {
  return bound == Bound::none ||
         (value >= reference - tolerance && (bound == Bound::at_least || value <= reference + tolerance));
}

blood::Series Solved::series(const std::string& file, const std::string& x, const std::string& y) const {
  for (const std::vector<CsvFile>& tables : {simulation->tables(), recorder->tables()}) {
    if (const auto table = std::ranges::find(tables, file, &CsvFile::name); table != tables.end()) {
      const auto column = [&](const std::string& name) {
        return table->columns
            .at(std::ranges::find(table->columns, name, &io::Column::name) - table->columns.begin())
            .values;
      };
      return {column(x), column(y)};
    }
  }
  throw std::runtime_error("the run gave no " + file);
}

std::vector<Vec3> Solved::velocities() const {
  const std::vector<double> values = recorder->fields()[0].values;
  std::vector<Vec3> result;
  for (std::size_t k = 0; k < values.size(); k += 3) {
    result.push_back({values[k], values[k + 1], values[k + 2]});
  }
  return result;
}

Solved solve_case(const Case& setup, const Worker& worker) {
  Solved solved;
  solved.simulation = plan_simulation(setup, worker);
  solved.recorder = std::make_unique<Recorder>(*solved.simulation);
  solved.simulation->start(worker.device);
  solved.summary = solve(*solved.simulation, *solved.recorder);
  return solved;
}

Solved Validator::solve(const std::string& name, std::vector<std::string> overrides) const {
  overrides.emplace_back("output.fields=none");
  Solved solved = solve_case(example_case(name, overrides), {device_});
  if (!solved.summary.believable()) {
    throw FailedRun(name + ": " + solved.summary.warnings.back());
  }
  return solved;
}

void Validator::within(const std::string& name, double value, double reference, double tolerance) {
  checks.push_back({name, value, reference, tolerance, Check::Bound::within});
}

void Validator::relative(const std::string& name, double value, double reference, double fraction) {
  within(name, value, reference, fraction * std::abs(reference));
}

void Validator::at_least(const std::string& name, double value, double reference, double tolerance) {
  checks.push_back({name, value, reference, tolerance, Check::Bound::at_least});
}

void Validator::report(const std::string& name, double value) {
  checks.push_back({name, value, 0, 0, Check::Bound::none});
}

}  // namespace bruit::study
