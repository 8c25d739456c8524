// The time to an answer: whole ladders on default settings, without their files.
#include <fmt/format.h>

#include "verify/bench/benchmarks.hpp"
#include "verify/examples.hpp"
#include "verify/validate/oblique.hpp"

namespace bruit::verify {
namespace {

AnyCase answer_case(const std::string& name, const BenchOptions& options) {
  Overrides overrides = {"output.fields=none", fmt::format("grid.tolerance={}", lattice::default_tolerance)};
  if (name == "stenosis") {
    overrides.insert(overrides.end(), {Frame().stenosis(0.5, 2, 4), at_reynolds(100)});
  }
  overrides.insert(overrides.end(), options.overrides.begin(), options.overrides.end());
  return with_ladder(example(name == "stenosis" ? "pipe" : "coronary", overrides));
}

}  // namespace

void time_answer(Timings& table, const std::string& name, const BenchOptions& options,
                 const Context& context) {
  const compute::Stopwatch watch;
  std::unique_ptr<Model> model = make_model(answer_case(name, options), context);
  double solving = 0;
  double updates = 0;
  int grids = 1;
  for (;; ++grids) {
    model->start();
    solving += solve(*model, context.team);
    const RunSummary& summary = model->finish({});
    updates += summary.performance.updates;
    if (!summary.goes_on) {
      break;
    }
    const std::function<std::unique_ptr<Model>()> make_next = model->next_grid();
    model.reset();
    model = make_next();
  }
  const double seconds = context.team.largest(watch.seconds());
  const auto& last = dynamic_cast<const lattice::Model&>(*model);
  const lattice::Summary& summary = last.summary();
  if (summary.status != Status::converged || !summary.rung.error) {
    throw std::runtime_error(
        fmt::format("benchmark {} did not end with error bars within a tolerance", name));
  }
  const double mflups = updates / solving / 1e6;
  table.add({{"name", name},
             {"grids", grids},
             {"levels", summary.plan.levels.size()},
             {"nodes", summary.plan.fluid_nodes},
             {"error", *summary.rung.error},
             {"time_s", seconds},
             {"solve_s", solving},
             {"mflups", mflups},
             {"halo_bytes", context.team.largest(last.on_grid().solver.halo_bytes())}},
            fmt::format("{:<8}  {:>5}  {:>6}  {:>9}  {:>8.1f}%  {:>8.3g}  {:>7.0f}", name, grids,
                        summary.plan.levels.size(), summary.plan.fluid_nodes, 100 * *summary.rung.error,
                        seconds, mflups));
  context.say(fmt::format("measured {}\n", name));
}

}  // namespace bruit::verify
