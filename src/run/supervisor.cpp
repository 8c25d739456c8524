#include "run/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "run/loop.hpp"
#include "run/progress_bar.hpp"
#include "run/resume.hpp"
#include "run/stop_signals.hpp"

namespace bruit {

Supervisor::Supervisor(RunOptions options, Context context, OutputFolder::Access access,
                       const std::string& main_file)
    : options_(std::move(options)),
      context_(std::move(context)),
      folder_(options_.folder, context_.team, access, main_file),
      checkpoint_name_((main_file.empty() ? "" : main_file + '.') + "checkpoint.bruit") {
  if (options_.resumes) {
    source_.emplace(options_.folder / checkpoint_name_);
  }
}

void Supervisor::tie_to(const RunCase& setup, const ResolvedCase& resolved, const RunCase::Time& asked,
                        double step) {
  setup_ = &setup;
  note_case(identity_, resolved, asked, step);
  if (source_) {
    refuse_changes(setup, resolved.fixed_keys(), noted_keys(source_->archive()));
  }
}

void Supervisor::take_charge(Simulation& simulation, Frames* frames) {
  simulation_ = &simulation;
  frames_ = frames;
  if (source_) {
    keep(source_->archive());
    source_->restore(context_.team);
  }
}

void Supervisor::keep(parallel::Archive& archive) {
  simulation_->keep(archive);
  for (Monitor* monitor : simulation_->monitors()) {
    monitor->keep(archive);
  }
  if (frames_ != nullptr) {
    frames_->keep(archive);
  }
}

void Supervisor::begin(const std::string& plan_text) {
  if (options_.take_turn) {
    const compute::Stopwatch waiting;
    turn_ = options_.take_turn();
    waited_ = waiting.seconds();
  }
  if (!options_.progress) {
    catch_stop_signals();
  }
  context_.team.wait_for_all();
  context_.say(plan_text +
               fmt::format("Device     {}\n", device_text(context_.device.name(), context_.team.parts())));
  context_.say(source_ ? fmt::format("Resumed    at step {}\n", simulation_->steps()) : "");
  context_.remark_on(*setup_);
  if (!source_) {
    set_aside_unfinished();
    folder_.remove(checkpoint_name_);
  } else if (const std::size_t gone =
                 frames_ != nullptr ? frames_->bring_back(file_checksum(options_.folder / checkpoint_name_))
                                    : 0) {
    context_.warn(fmt::format(
        "{} of the frames before the checkpoint are gone or changed, and fields.pvd leaves them out", gone));
  }
}

// --resume is easily forgotten.
void Supervisor::set_aside_unfinished() {
  const std::filesystem::path file = options_.folder / checkpoint_name_;
  parallel::Archive archive;
  try {
    archive = context_.team.leads() ? io::Checkpoint(file).archive() : archive;
  } catch (const InputError&) {
    return;
  }
  if (archive.numbers["run.is_over"] != std::vector{0.0}) {
    return;
  }
  if (frames_ != nullptr) {
    frames_->set_aside(file_checksum(file), archive);
  }
  const std::string aside = std::filesystem::path(checkpoint_name_).replace_extension(".earlier.bruit");
  if (const std::string older = folder_.free_name(aside); older != aside) {
    folder_.move(aside, older);
  }
  folder_.move(checkpoint_name_, aside);
  context_.warn(
      fmt::format("starting afresh over an unfinished run. To carry that on instead, stop this one, rename "
                  "{} to {} and add --resume",
                  (options_.folder / aside).string(), checkpoint_name_));
}

Performance Supervisor::solve() {
  Performance took = {context_.device.name(), context_.team.parts(), simulation_->steps(),
                      seconds() - began_};
  const std::int64_t done_before = simulation_->completion().done;
  ProgressBar bar(context_.log);
  bool is_asked_to_stop = false;
  const auto goes_on = [&] {
    if (simulation_->steps() > took.resumed_at && interrupts(is_asked_to_stop)) {
      return false;
    }
    if (context_.team.leads()) {
      const Completion all = simulation_->completion();
      const Completion now = {all.done - done_before, std::max<std::int64_t>(all.expected - done_before, 1),
                              all.is_guess};
      bar.show(now);
      is_asked_to_stop =
          is_asked_to_stop || (options_.progress && !options_.progress(now.done, now.expected));
    }
    return true;
  };
  took.solve_seconds = bruit::solve(*simulation_, context_.team, goes_on, frames_);
  bar.clear();
  return took;
}

void Supervisor::start_over() {
  source_.reset();
  identity_ = {};
  began_ = seconds();
}

// Writes a checkpoint if one is due, and says whether the run must stop.
bool Supervisor::interrupts(bool is_asked_to_stop) {
  const std::optional<double> limit = setup_->time.wall_limit;
  const std::optional<double> interval = setup_->output.checkpoint_interval;
  const double now = context_.team.largest(seconds());
  const bool stops =
      context_.team.any(options_.progress ? is_asked_to_stop : has_stop_signal()) || (limit && now >= *limit);
  if (stops || (interval && now >= saved_at_ + *interval)) {
    save(snapshot(), false);
    saved_at_ = context_.team.largest(seconds());
  }
  return stops;
}

parallel::Archive Supervisor::snapshot() {
  parallel::Archive archive = identity_;
  keep(archive);
  return archive;
}

void Supervisor::save(parallel::Archive archive, bool is_over) {
  if (frames_ != nullptr) {
    frames_->write_index();
  }
  archive.keep("run.is_over", is_over);
  folder_.write_together("", [&](const std::filesystem::path& drafts) {
    io::write_checkpoint(drafts / checkpoint_name_, archive, context_.team);
  });
}

}  // namespace bruit
