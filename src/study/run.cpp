#include "study/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "case/case_text.hpp"
#include "study/load_shape.hpp"
#include "study/report/run_report.hpp"
#include "study/results/findings.hpp"
#include "study/results/output_folder.hpp"
#include "study/resume.hpp"
#include "study/run_folder.hpp"
#include "study/solve.hpp"

namespace bruit::study {
namespace {

std::string plan_text(const Plan& plan) {
  return fmt::format(
      "Grid       {} fluid nodes{}, {:.4g} mm apart; {:.1f} across the narrowest place\n"
      "Time step  {:.4g} us (Mach {:.2f} expected); {}{} steps\n"
      "Method     {}\n",
      plan.fluid_nodes,
      plan.extension_nodes > 0 ? fmt::format(" and {} in extensions", plan.extension_nodes) : "",
      plan.scales().spacing * 1e3, plan.cells_across_narrowest, plan.timing.step * 1e6, plan.expected_mach,
      plan.timing.steps ? "" : "about ", expected_steps(plan), method_text(plan.method));
}

bool may_write(const Case& setup, const std::filesystem::path& name) {
  const Case::Output& output = setup.output;
  if (name.parent_path() == "lines") {
    return std::ranges::any_of(output.lines, [&](const Case::Line& line) {
      return name.stem() == line.name || name.stem() == line.name + ".mean";
    });
  }
  const std::map<std::string, bool> optional = {{"history.csv", false},
                                                {"surfaces", false},
                                                {"forces.csv", setup.box.has_value()},
                                                {"probes.csv", !output.probes.empty()},
                                                {"sections.csv", !output.sections.empty()},
                                                {"report.html", output.report}};
  const auto found = optional.find(*name.begin());
  return found == optional.end() || found->second;
}

std::unique_ptr<Simulation> plan_run(const Case& setup, RunFolder& folder, const Worker& worker) {
  for (const auto& inputs : {std::vector{setup.file}, setup.inputs, surface_files(setup)}) {
    for (const std::filesystem::path& input : inputs) {
      refuse_to_replace_input(input, folder.path());
    }
  }
  return plan_simulation(folder.source() ? resumed_case(setup, folder.source()->archive()) : setup, worker);
}

// One part of a run. Constructing it does every check, and leaves it ready to step.
class Run {
 public:
  Run(const Case& setup, const RunOptions& options, const Worker& worker, std::FILE* log)
      : team_(worker.team),
        folder_(options, worker, log,
                [&](const std::filesystem::path& name) { return may_write(setup, name); }),
        simulation_(plan_run(setup, folder_, worker)),
        recorder_(*simulation_) {
    simulation_->start(worker.device);
    note_case(identity_, setup, plan());
    note_grid(identity_, *simulation_);
    if (std::optional<io::Checkpoint>& source = folder_.source()) {
      check_grid(identity_, source->archive(), *simulation_);
      keep(source->archive());
      refuse_earlier_end(plan().resolved, plan().timing, simulation_->steps());
      source->restore(team_);
    }
  }

  Outcome carry_out() {
    const Case& setup = plan().resolved;
    const double setup_seconds = folder_.seconds();
    folder_.begin(plan_text(plan()), simulation_->steps(), plan().warnings, case_text(setup));
    std::optional<parallel::Archive> last;
    Summary summary =
        solve(*simulation_, recorder_,
              {[&](std::int64_t done, std::int64_t expected) {
                 folder_.show_progress(done, expected, !plan().timing.steps);
               },
               [&](double time) { write_frame(time); },
               [&] { return folder_.interrupts(setup.time, setup.output, [&] { return snapshot(); }); },
               [&] { last = snapshot(); }});
    folder_.end_progress();
    summary.device = folder_.device();
    summary.setup_seconds = setup_seconds;
    const std::vector<CsvFile> tables = write_results(summary);
    folder_.warn(summary.warnings, plan().warnings.size());
    // The results come first, in case the disk has room only for them.
    if (last && setup.output.checkpoint_interval && summary.believable()) {
      folder_.save(*last, summary.status != Status::not_converged);
    }
    if (setup.output.report) {
      folder_.write("report.html", run_report({*simulation_, summary, tables}));
    }
    return {summary.status, summary_text(summary)};
  }

  std::string estimate(double free_bytes) {
    folder_.warn(plan().warnings);
    const std::int64_t left = std::max<std::int64_t>(expected_steps(plan()) - simulation_->steps(), 0);
    // The first steps also touch the memory, so they are not timed.
    simulation_->advance(2);
    const std::int64_t first = simulation_->steps();
    const compute::Stopwatch watch;
    for (std::int64_t steps = 4; team_.largest(watch.seconds()) < 0.2 && !simulation_->failed(); steps *= 2) {
      simulation_->advance(steps);
    }
    const double per_step =
        watch.seconds() / static_cast<double>(std::max<std::int64_t>(simulation_->steps() - first, 1));
    return plan_text(plan()) + needs_text(simulation_->device_bytes(), free_bytes,
                                          per_step * static_cast<double>(left),
                                          device_text(folder_.device(), team_.parts()));
  }

 private:
  const Plan& plan() const { return simulation_->plan(); }

  void keep(parallel::Archive& archive) {
    simulation_->keep(archive);
    recorder_.keep(archive);
    folder_.frames().keep(archive);
  }

  parallel::Archive snapshot() {
    parallel::Archive archive = identity_;
    keep(archive);
    return archive;
  }

  void write_frame(double time) {
    if (folder_.frames().ends_at(time)) {
      return;
    }
    if (!mesh_) {
      mesh_.emplace(simulation_->voxels(), team_, simulation_->hidden(), plan().resolved.geometry.unit.metres,
                    plan().method.precision == lbm::Precision::f32);
    }
    folder_.frames().write(time, *mesh_, recorder_.fields());
  }

  // Returns the tables among them.
  std::vector<CsvFile> write_results(const Summary& summary) const {
    std::vector<CsvFile> tables = simulation_->tables();
    std::ranges::move(recorder_.tables(), std::back_inserter(tables));
    for (const CsvFile& table : tables) {
      folder_.write(table.name, io::csv_text(table.columns));
    }
    if (simulation_->findings() != nullptr && team_.leads()) {
      write_findings(folder_.path(), *simulation_->findings(), plan().resolved.geometry.unit);
    }
    folder_.write("summary.json", summary_json(summary));
    return tables;
  }

  parallel::Team team_;
  RunFolder folder_;
  std::unique_ptr<Simulation> simulation_;
  Recorder recorder_;
  std::optional<io::VoxelFile> mesh_;
  parallel::Archive identity_;
};

}  // namespace

Outcome run(const Case& setup, const RunOptions& options, const Worker& worker, std::FILE* log) {
  return Run(setup, options, worker, log).carry_out();
}

std::string dry_run(const Case& setup, const RunOptions& options, const Worker& worker, std::FILE* log) {
  const double free_bytes = worker.free_bytes();
  return Run(setup, options, worker, log).estimate(free_bytes);
}

}  // namespace bruit::study
