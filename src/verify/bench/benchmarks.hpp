// The benchmarks that have a file of their own, and what they share.
#pragma once

#include <memory>

#include "lattice/model.hpp"
#include "run/json.hpp"
#include "run/loop.hpp"
#include "verify/bench/bench.hpp"

namespace bruit::verify {

// A vessel or a box that has taken steps until its schedule is chosen. With a hook between all steps some
// schedules are never tried, so there is a limit.
inline std::shared_ptr<lattice::Model> started_and_tuned(const std::shared_ptr<Model>& planned) {
  constexpr int stretch = 32;
  auto model = std::dynamic_pointer_cast<lattice::Model>(planned);
  model->start();
  do {
    take_steps(*model, stretch);
  } while (model->on_grid().solver.is_tuning() && model->steps() < 32 * stretch && !model->has_failed());
  return model;
}

// The rows of one table, for both forms of the output.
struct Timings {
  std::string heading;
  Json rows = Json::array();
  std::string lines = {};

  void add(Json row, const std::string& line) {
    rows.push_back(std::move(row));
    lines += line + '\n';
  }
  std::string text() const { return rows.empty() ? "" : '\n' + heading + '\n' + lines; }
};

// With `options.nodes`, these two run at about that size only.
Timings time_channels(const BenchOptions& options, const Devices& devices);
void time_gas(Timings& table, const std::string& name, const BenchOptions& options, const Context& context);

void time_answer(Timings& table, const std::string& name, const BenchOptions& options,
                 const Context& context);
Timings time_residents(const BenchOptions& options, const compute::Device& device);

}  // namespace bruit::verify
