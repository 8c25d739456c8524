#include "study/run.hpp"

#include <fmt/format.h>

#include <optional>

#include "case/case_text.hpp"
#include "compute/stopwatch.hpp"
#include "io/checkpoint.hpp"
#include "study/progress.hpp"
#include "study/results/output_folder.hpp"
#include "study/resume.hpp"
#include "study/solve.hpp"
#include "study/stop_signals.hpp"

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

// One part of a run. Constructing it does every check, and leaves it ready to step.
class Run {
 public:
  Run(const Case& setup, const RunOptions& options, const Worker& worker, std::FILE* log)
      : options_(options),
        team_(worker.team),
        log_(log),
        device_(worker.device.name()),
        source_(options.resumes ? std::optional<io::Checkpoint>(options.folder / checkpoint_name)
                                : std::nullopt),
        simulation_(plan_simulation(source_ ? resumed_case(setup, source_->archive()) : setup, worker)),
        recorder_(*simulation_),
        frames_(options.folder, team_) {
    simulation_->start(worker.device);
    note_case(identity_, setup, plan());
    note_grid(identity_, *simulation_);
    if (source_) {
      check_grid(identity_, source_->archive(), *simulation_);
      restore(*source_);
    }
  }

  Summary carry_out() {
    catch_stop_signals();
    team_.wait_for_all();
    say(plan_text(plan()) + fmt::format("Device     {}\n", device_text(device_, team_.parts())));
    say(source_ ? fmt::format("Resumed    at step {}\n", simulation_->steps()) : "");
    warn(plan().warnings, 0);
    const double setup_seconds = watch_.seconds();
    if (team_.leads()) {
      if (!options_.resumes && set_aside_unfinished(options_.folder)) {
        say(fmt::format(
            "warning: starting afresh over an unfinished run. To carry that on instead, stop this one, "
            "rename {} to {} and add --resume\n",
            (options_.folder / set_aside_name).string(), checkpoint_name));
      }
      clear_output_folder(options_.folder, frames_, options_.resumes);
      io::write_text(options_.folder / "resolved.toml", case_text(plan().resolved));
    }
    team_.wait_for_all();

    ProgressBar bar(log_);
    const auto show = [&](std::int64_t done, std::int64_t expected) {
      if (team_.leads()) {
        bar.show(done, expected, !plan().timing.steps);
      }
    };
    std::optional<parallel::Archive> last;
    Summary summary = solve(*simulation_, recorder_,
                            {show, [&](double time) { write_frame(time); }, [&] { return interrupts(); },
                             [&] { last = snapshot(true); }});
    bar.clear();
    summary.device = device_;
    summary.setup_seconds = setup_seconds;
    write_results(summary);
    warn(summary.warnings, plan().warnings.size());
    // The results come first, in case the disk has room only for them.
    if (last && plan().resolved.output.checkpoint_interval && summary.believable()) {
      io::write_checkpoint(options_.folder / checkpoint_name, *last, team_);
    }
    return summary;
  }

  std::string estimate(double free_bytes) {
    warn(plan().warnings, 0);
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
    return plan_text(plan()) +
           fmt::format("Memory     {:.4g} MB of {:.0f} MB free\nTime       about {} on {}\n",
                       static_cast<double>(simulation_->solver().device_bytes()) / 1e6, free_bytes / 1e6,
                       duration_text(per_step * static_cast<double>(left)),
                       device_text(device_, team_.parts()));
  }

 private:
  const Plan& plan() const { return simulation_->plan(); }

  void say(const std::string& text) const { fmt::print(log_, "{}", team_.leads() ? text : ""); }

  void warn(const std::vector<std::string>& warnings, std::size_t first) const {
    for (std::size_t k = first; k < warnings.size(); ++k) {
      say(fmt::format("warning: {}\n", warnings[k]));
    }
  }

  void keep(parallel::Archive& archive) {
    simulation_->keep(archive);
    recorder_.keep(archive);
    frames_.keep(archive);
  }

  parallel::Archive snapshot(bool is_over) {
    parallel::Archive archive = identity_;
    archive.keep("run.is_over", is_over);
    keep(archive);
    return archive;
  }

  void restore(io::Checkpoint& checkpoint) {
    keep(checkpoint.archive());
    if (plan().timing.steps && *plan().timing.steps < simulation_->steps()) {
      throw InputError(
          fmt::format("{}: the checkpoint is at step {} ({:.6g} s), past the end of the run; lengthen it in "
                      "[time], or run without --resume",
                      plan().resolved.where("time"), simulation_->steps(), simulation_->time()));
    }
    checkpoint.restore(team_);
  }

  bool interrupts() {
    const Case& setup = plan().resolved;
    const double now = team_.largest(watch_.seconds());
    const bool stops =
        team_.any(has_stop_signal()) || (setup.time.wall_limit && now >= *setup.time.wall_limit);
    if (stops || (setup.output.checkpoint_interval && now >= saved_at_ + *setup.output.checkpoint_interval)) {
      io::write_checkpoint(options_.folder / checkpoint_name, snapshot(false), team_);
      saved_at_ = team_.largest(watch_.seconds());
    }
    return stops;
  }

  void write_frame(double time) {
    if (frames_.ends_at(time)) {
      return;
    }
    if (!mesh_) {
      mesh_.emplace(simulation_->voxels(), team_, simulation_->hidden(), plan().resolved.geometry.unit.metres,
                    plan().method.precision == lbm::Precision::f32);
    }
    frames_.write(time, *mesh_, recorder_.fields());
  }

  void write_results(const Summary& summary) const {
    const std::vector<CsvFile> recorded = recorder_.tables();
    if (!team_.leads()) {
      return;
    }
    for (const std::vector<CsvFile>& tables : {simulation_->tables(), recorded}) {
      for (const CsvFile& table : tables) {
        std::error_code reported_by_writing;
        std::filesystem::create_directories((options_.folder / table.name).parent_path(),
                                            reported_by_writing);
        io::write_text(options_.folder / table.name, io::csv_text(table.columns));
      }
    }
    io::write_text(options_.folder / "summary.json", summary_json(summary));
  }

  compute::Stopwatch watch_;
  RunOptions options_;
  parallel::Team team_;
  std::FILE* log_;
  std::string device_;
  std::optional<io::Checkpoint> source_;
  std::unique_ptr<Simulation> simulation_;
  Recorder recorder_;
  io::FieldSeries frames_;
  std::optional<io::VoxelFile> mesh_;
  parallel::Archive identity_;
  double saved_at_ = 0;
};

}  // namespace

Summary run(const Case& setup, const RunOptions& options, const Worker& worker, std::FILE* log) {
  return Run(setup, options, worker, log).carry_out();
}

std::string dry_run(const Case& setup, const RunOptions& options, const Worker& worker, std::FILE* log) {
  const double free_bytes =
      worker.team.sum(std::vector{static_cast<double>(worker.device.free_bytes()) / worker.on_device});
  return Run(setup, options, worker, log).estimate(free_bytes);
}

}  // namespace bruit::study
