#include "study/run_folder.hpp"

#include <fmt/format.h>

#include "study/stop_signals.hpp"

namespace bruit::study {

RunFolder::RunFolder(RunOptions options, const Worker& worker, std::FILE* log, const MayWrite& may_write)
    : options_(std::move(options)),
      team_(worker.team),
      log_(log),
      device_(worker.device.name()),
      source_(options_.resumes ? std::optional<io::Checkpoint>(options_.folder / checkpoint_name)
                               : std::nullopt),
      frames_(options_.folder, team_) {
  refuse_to_replace_own_files(options_.folder, may_write);
}

void RunFolder::say(const std::string& text) const {
  fmt::print(log_, "{}", team_.leads() ? text : "");
}

void RunFolder::warn(const std::vector<std::string>& warnings, std::size_t first) const {
  for (std::size_t k = first; k < warnings.size(); ++k) {
    say(fmt::format("warning: {}\n", warnings[k]));
  }
}

void RunFolder::show_progress(std::int64_t done, std::int64_t expected, bool is_guess) {
  if (team_.leads()) {
    bar_->show(done, expected, is_guess);
    is_asked_to_stop_ = is_asked_to_stop_ || (options_.progress && !options_.progress(done, expected));
  }
}

void RunFolder::end_progress() {
  bar_->clear();
  turn_.reset();
}

void RunFolder::begin(const std::string& plan_text, std::int64_t step,
                      const std::vector<std::string>& warnings, const std::string& resolved_case) {
  if (options_.take_turn) {
    const compute::Stopwatch waiting;
    turn_ = options_.take_turn();
    waited_ = waiting.seconds();
  }
  if (!options_.progress) {
    catch_stop_signals();
  }
  team_.wait_for_all();
  say(plan_text + fmt::format("Device     {}\n", device_text(device_, team_.parts())));
  say(source_ ? fmt::format("Resumed    at step {}\n", step) : "");
  warn(warnings);
  if (team_.leads()) {
    if (!options_.resumes && set_aside_unfinished(options_.folder)) {
      say(fmt::format(
          "warning: starting afresh over an unfinished run. To carry that on instead, stop this one, "
          "rename {} to {} and add --resume\n",
          (options_.folder / set_aside_name).string(), checkpoint_name));
    }
    clear_output_folder(options_.folder, frames_, options_.resumes);
  }
  write("resolved.toml", options_.heading + resolved_case);
  team_.wait_for_all();
  bar_.emplace(log_);
}

bool RunFolder::interrupts(const Case::Time& time, const Case::Output& output,
                           const std::function<parallel::Archive()>& snapshot) {
  const double now = team_.largest(seconds());
  const bool stops = team_.any(options_.progress ? is_asked_to_stop_ : has_stop_signal()) ||
                     (time.wall_limit && now >= *time.wall_limit);
  if (stops || (output.checkpoint_interval && now >= saved_at_ + *output.checkpoint_interval)) {
    save(snapshot(), false);
    saved_at_ = team_.largest(seconds());
  }
  return stops;
}

void RunFolder::write(const std::string& name, const std::string& text) const {
  if (team_.leads()) {
    std::error_code reported_by_writing;
    std::filesystem::create_directories((options_.folder / name).parent_path(), reported_by_writing);
    io::write_text(options_.folder / name, text);
  }
}

void RunFolder::save(parallel::Archive archive, bool is_over) const {
  archive.keep("run.is_over", is_over);
  io::write_checkpoint(options_.folder / checkpoint_name, archive, team_);
}

}  // namespace bruit::study
