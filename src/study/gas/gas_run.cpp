// `bruit run` for a compressible case.
#include <fmt/format.h>

#include "case/text.hpp"
#include "study/frame_schedule.hpp"
#include "study/gas/gas_output.hpp"
#include "study/gas/gas_summary.hpp"
#include "study/report/gas_report.hpp"
#include "study/resume.hpp"
#include "study/run_folder.hpp"

namespace bruit::study {
namespace {

std::string plan_text(const GasPlan& plan) {
  const GasCase& setup = plan.resolved;
  const std::size_t blocks = plan.problem.grid.blocks.size();
  return fmt::format("Grid       {} nodes in {} block{}; the reference length is {:.4g} m\n{}Method     {}\n",
                     plan.nodes, blocks, blocks == 1 ? "" : "s", setup.reference.length,
                     setup.is_steady() ? ""
                                       : fmt::format("Time step  {:.4g} s; {} steps\n", plan.timing.step,
                                                     plan.timing.steps.value()),
                     method_text(plan));
}

// Each of these changes if any node or boundary does.
std::vector<double> fingerprint_of(const geometry::BlockGrid& grid) {
  std::vector<double> sums;
  for (const geometry::Block& block : grid.blocks) {
    double sum = 0;
    for (std::size_t k = 0; k < block.x.size(); ++k) {
      sum += std::atan(block.x[k] * static_cast<double>(1 + k % 7)) +
             std::atan(block.y[k] * static_cast<double>(1 + k % 5));
    }
    sums.insert(sums.end(), {sum, static_cast<double>(block.ni), static_cast<double>(block.nj)});
  }
  for (const geometry::Patch& patch : grid.patches) {
    for (const auto& [block, side, first, last] : patch.stretches) {
      sums.insert(sums.end(), {1.0 * static_cast<int>(patch.kind), 1.0 * block, 1.0 * static_cast<int>(side),
                               1.0 * first, 1.0 * last});
    }
  }
  return sums;
}

GasPlan resumed_plan(GasCase setup, parallel::Archive& checkpoint, const Worker& worker) {
  refuse_other_model(setup, checkpoint, true);
  if (!setup.is_steady() && checkpoint.numbers["time.step"] != std::vector{0.0}) {
    keep_time_step(setup, setup.time, checkpoint);
  }
  GasPlan plan = plan_gas(setup, worker);
  refuse_changes(setup, deciding_keys(plan.resolved), noted_keys(checkpoint));
  return plan;
}

void check_same_grid(const GasCase& setup, const std::vector<double>& found, parallel::Archive& checkpoint) {
  // Another machine may round a generated grid differently.
  if (!std::ranges::equal(found, checkpoint.numbers["grid.fingerprint"],
                          [](double a, double b) { return std::abs(a - b) < 1e-6; })) {
    throw InputError(setup.where("geometry") +
                     ": the grid or its boundaries have changed since the checkpoint; put back its file, or "
                     "run without --resume");
  }
}

// One part of a run. Constructing it does every check, and leaves it ready to step.
class GasRun {
 public:
  GasRun(const GasCase& setup, const RunOptions& options, const Worker& worker, std::FILE* log)
      : team_(worker.team),
        folder_(options, worker, log),
        plan_(folder_.source() ? resumed_plan(setup, folder_.source()->archive(), worker)
                               : plan_gas(setup, worker)),
        simulation_(plan_, worker) {
    note_keys(identity_, deciding_keys(plan_.resolved), setup.time, plan_.timing.step);
    identity_.numbers["grid.fingerprint"] = fingerprint_of(plan_.problem.grid);
    if (folder_.source()) {
      check_same_grid(setup, identity_.numbers["grid.fingerprint"], folder_.source()->archive());
      keep(folder_.source()->archive());
      refuse_earlier_end(setup, plan_.timing, simulation_.steps());
      folder_.source()->restore(team_);
    }
  }

  Outcome carry_out() {
    const GasCase& setup = plan_.resolved;
    const double setup_seconds = folder_.seconds();
    const std::int64_t first_step = simulation_.steps();
    const std::int64_t first_cycle = simulation_.cycles();
    folder_.begin(plan_text(plan_), first_step, setup.warnings, case_text(setup));
    const double solve_seconds = solve();
    folder_.end_progress();

    GasSummary summary = summarise(simulation_);
    summary.device = folder_.device();
    summary.parts = team_.parts();
    summary.resumed_at = first_step;
    summary.point_iterations =
        static_cast<double>(plan_.nodes) * static_cast<double>(simulation_.cycles() - first_cycle);
    summary.setup_seconds = setup_seconds;
    summary.solve_seconds = solve_seconds;
    summary.device_bytes = simulation_.solver().device_bytes();
    // The last frame is not one of those that a longer run would have.
    const parallel::Archive last = snapshot();
    write_results(summary);
    folder_.warn(summary.warnings, setup.warnings.size());
    if (setup.output.checkpoint_interval && summary.believable() && summary.status != Status::interrupted) {
      folder_.save(last, summary.status != Status::not_converged);
    }
    if (setup.output.report) {
      folder_.write("report.html", gas_report(simulation_, summary, team_));
    }
    return {summary.status, summary_text(summary, plan_)};
  }

  std::string estimate(double free_bytes) {
    folder_.warn(plan_.resolved.warnings);
    const std::int64_t first = simulation_.steps();
    const compute::Stopwatch watch;
    while (!simulation_.is_over() && team_.largest(watch.seconds()) < 0.2) {
      simulation_.advance(2 * simulation_.steps() - first + 2);
    }
    const double per_step =
        watch.seconds() / static_cast<double>(std::max<std::int64_t>(simulation_.steps() - first, 1));
    return plan_text(plan_) + needs_text(simulation_.solver().device_bytes(), free_bytes,
                                         per_step * static_cast<double>(expected_steps() - first),
                                         device_text(folder_.device(), team_.parts()));
  }

 private:
  // A steady residual falls about evenly on a logarithmic scale. Before it has, sound must cross the grid
  // some tens of times.
  std::int64_t expected_steps() const {
    const GasSimulation::Course& course = simulation_.courses()[0];
    if (plan_.timing.steps || course.end) {
      return plan_.timing.steps.value_or(course.steps);
    }
    const double fallen = std::log(course.now.residual / course.history.peak_residual(course.now)) /
                          std::log(plan_.resolved.solver.tolerance);
    const double guess = fallen > 0.6 ? static_cast<double>(course.steps) / fallen
                                      : 20 * std::sqrt(plan_.nodes) * std::max(1, 32 >> plan_.problem.grids);
    return std::clamp<std::int64_t>(std::llround(guess), course.steps,
                                    std::max(plan_.most_cycles, course.steps));
  }

  double solve() {
    const Case::Output& output = plan_.resolved.output;
    const std::int64_t first = simulation_.steps();
    FrameSchedule frames(output.interval, plan_.timing.step, first);
    double seconds = 0;
    while (simulation_.courses()[0].end != Status::diverged) {
      if (frames.pass(simulation_.steps())) {
        write_frame();
      }
      if (simulation_.is_over() ||
          (simulation_.steps() > first &&
           folder_.interrupts(plan_.resolved.time, output, [&] { return snapshot(); }))) {
        break;
      }
      folder_.show_progress(simulation_.steps() - first, std::max<std::int64_t>(expected_steps() - first, 1),
                            !plan_.timing.steps);
      const compute::Stopwatch watch;
      simulation_.advance(frames.next());
      seconds += team_.largest(watch.seconds());
    }
    return seconds;
  }

  void keep(parallel::Archive& archive) {
    simulation_.keep(archive);
    folder_.frames().keep(archive);
  }

  parallel::Archive snapshot() {
    parallel::Archive archive = identity_;
    keep(archive);
    return archive;
  }

  void write_frame() {
    if (!folder_.frames().ends_at(simulation_.time())) {
      folder_.frames().write(simulation_.time(), plan_.problem.grid,
                             plan_.scales().length / plan_.resolved.geometry.unit.metres,
                             gas_fields(simulation_), plan_.problem.single_precision);
    }
  }

  void write_results(const GasSummary& summary) {
    folder_.write("history.csv", io::csv_text(history_table(simulation_)));
    for (int patch = 0; patch < std::ssize(plan_.problem.grid.patches) && summary.status != Status::diverged;
         ++patch) {
      const std::string& name = plan_.problem.grid.patches[patch].name;
      folder_.write(fmt::format("surfaces/{}.csv", is_file_name(name) ? name : fmt::to_string(patch + 1)),
                    io::csv_text(surface_table(simulation_, patch)));
    }
    folder_.write("summary.json", summary_json(summary, plan_));
    if (plan_.resolved.output.fields) {
      write_frame();
    }
  }

  parallel::Team team_;
  RunFolder folder_;
  GasPlan plan_;
  GasSimulation simulation_;
  parallel::Archive identity_;
};

}  // namespace

Outcome run(const GasCase& setup, const RunOptions& options, const Worker& worker, std::FILE* log) {
  return GasRun(setup, options, worker, log).carry_out();
}

std::string dry_run(const GasCase& setup, const RunOptions& options, const Worker& worker, std::FILE* log) {
  const double free_bytes = worker.free_bytes();
  return GasRun(setup, options, worker, log).estimate(free_bytes);
}

}  // namespace bruit::study
