// What every long command has around the loop: its folder, progress, signals, time limit and checkpoints.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "io/checkpoint.hpp"
#include "run/context.hpp"
#include "run/frames.hpp"

namespace bruit {

// For a program that holds Bruit as a library. The leading part calls it now and then, and false interrupts
// the run. With one, the run leaves the process's signals alone.
using ProgressCallback = std::function<bool(std::int64_t done, std::int64_t expected)>;
// For runs that share a device. It waits until the device is free, and what it gives is dropped after the
// last grid. It may throw.
using TakeTurn = std::function<std::shared_ptr<void>()>;

struct RunOptions {
  std::filesystem::path folder;
  bool resumes = false;  // from the checkpoint in the folder
  ProgressCallback progress = {};
  // A comment to start resolved.toml with, which therefore lasts just as long as these results do.
  std::string heading = {};
  TakeTurn take_turn = {};  // called once the run is set up, and before it replaces any result
  // A run that chooses its own grids stops after the first that has figures, and may be resumed from there.
  bool first_grid_only = false;
};

struct Outcome {
  Status status = Status::finished;
  std::string text;  // for the terminal
};

// Every part makes the same calls, in the order in which they stand here.
class Supervisor {
 public:
  // Reads the checkpoint's index if the run resumes. With a `main_file`, the checkpoint is named after that.
  Supervisor(RunOptions options, Context context, OutputFolder::Access access,
             const std::string& main_file = "");

  OutputFolder& folder() { return folder_; }
  const std::string& checkpoint_name() const { return checkpoint_name_; }
  // Null unless the run resumes.
  parallel::Archive* checkpoint() { return source_ ? &source_->archive() : nullptr; }

  // Throws InputError if the case has changed since the checkpoint in a way that it may not.
  void tie_to(const RunCase& setup, const ResolvedCase& resolved, const RunCase::Time& asked, double step);
  // Restores them from the checkpoint, if there is one. Both must outlive the supervisor's other calls.
  void take_charge(Simulation& simulation, Frames* frames = nullptr);
  // Says what is about to run. Starting afresh over an unfinished run, it sets that run's checkpoint and
  // frames aside.
  void begin(const std::string& plan_text);
  // All but the memory and the number of updates.
  Performance solve();
  // Lets the next run that shares the device have it.
  void end_turn() { turn_.reset(); }
  // Before tie_to() and take_charge() are called again, for another simulation.
  void start_over();

  parallel::Archive snapshot();
  void save(parallel::Archive archive, bool is_over);

 private:
  double seconds() const { return watch_.seconds() - waited_; }
  void keep(parallel::Archive& archive);
  void set_aside_unfinished();
  bool interrupts(bool is_asked_to_stop);

  compute::Stopwatch watch_;
  RunOptions options_;
  Context context_;
  OutputFolder folder_;
  std::string checkpoint_name_;
  std::optional<io::Checkpoint> source_;
  const RunCase* setup_ = nullptr;
  parallel::Archive identity_;
  Simulation* simulation_ = nullptr;
  Frames* frames_ = nullptr;
  std::shared_ptr<void> turn_;
  double waited_ = 0;
  double began_ = 0;
  double saved_at_ = 0;
};

}  // namespace bruit
