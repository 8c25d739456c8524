// What a run of any kind does with its output folder, its log and its checkpoints.
#pragma once

#include <optional>

#include "compute/stopwatch.hpp"
#include "io/checkpoint.hpp"
#include "io/field_series.hpp"
#include "io/write_text.hpp"
#include "study/progress.hpp"
#include "study/results/output_folder.hpp"
#include "study/run.hpp"

namespace bruit::study {

// Every part makes the same calls, and the leading one writes and speaks.
class RunFolder {
 public:
  // Checks that none of the user's files is in the way, reads the checkpoint's index if the run resumes, and
  // touches nothing.
  RunFolder(RunOptions options, const Worker& worker, std::FILE* log, const MayWrite& may_write = {});

  std::optional<io::Checkpoint>& source() { return source_; }
  const std::filesystem::path& path() const { return options_.folder; }
  io::FieldSeries& frames() { return frames_; }
  const std::string& device() const { return device_; }
  double seconds() const { return watch_.seconds() - waited_; }

  void say(const std::string& text) const;
  void warn(const std::vector<std::string>& warnings, std::size_t first = 0) const;
  void show_progress(std::int64_t done, std::int64_t expected, bool is_guess);
  void end_progress();

  // Says what is about to run, and makes way for its results.
  void begin(const std::string& plan_text, std::int64_t step, const std::vector<std::string>& warnings,
             const std::string& resolved_case);
  // Writes a checkpoint if one is due, and says whether the run must stop.
  bool interrupts(const Case::Time& time, const Case::Output& output,
                  const std::function<parallel::Archive()>& snapshot);
  void write(const std::string& name, const std::string& text) const;
  void save(parallel::Archive archive, bool is_over) const;

 private:
  compute::Stopwatch watch_;
  RunOptions options_;
  parallel::Team team_;
  std::FILE* log_;
  std::string device_;
  std::optional<io::Checkpoint> source_;
  io::FieldSeries frames_;
  std::optional<ProgressBar> bar_;
  std::shared_ptr<void> turn_;
  double waited_ = 0;
  double saved_at_ = 0;
  bool is_asked_to_stop_ = false;
};

}  // namespace bruit::study
