// What the one loop needs of a model, and of the measurements beside it.
//
// Every part of a run has its own, and all parts make the same calls.
#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <memory>

#include "parallel/archive.hpp"
#include "report/page.hpp"
#include "run/output_folder.hpp"
#include "run/run_case.hpp"
#include "run/summary.hpp"

namespace bruit {

inline constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

// A measurement that is taken as the flow goes.
class Monitor {
 public:
  virtual ~Monitor() = default;

  // The first step after this one at which it wants a sample, or `never`. A run starts after step -1. The
  // steps must not depend on the run's length, since it may be resumed with another.
  virtual std::int64_t next_sample(std::int64_t step) const = 0;
  virtual void sample() = 0;
  virtual void keep(parallel::Archive& archive) = 0;
};

// How far a simulation has come, in steps or in whatever else suits it.
struct Completion {
  std::int64_t done = 0;
  std::int64_t expected = 0;
  bool is_guess = false;
};

// Whatever the loop can step.
class Simulation {
 public:
  virtual ~Simulation() = default;

  virtual std::int64_t steps() const = 0;
  virtual Completion completion() const = 0;
  // The next step at which to ask whether it has ended. About `stride` steps take half a second.
  virtual std::int64_t next_pause(std::int64_t stride) const = 0;
  // It may take fewer steps, as when the flow fails, or up to three more if it takes them together.
  virtual void advance(std::int64_t count) = 0;
  virtual bool has_failed() const = 0;
  // Whether it has settled, run its length, or given up.
  virtual bool has_ended() const = 0;
  // In the order in which they sample.
  virtual std::vector<Monitor*> monitors() { return {}; }
  // Not of its monitors. Throws InputError if the archive is of another grid.
  virtual void keep(parallel::Archive& archive) = 0;
};

// A case of one model, from its plan to its results. Making one checks the input and builds the grid, but
// touches neither the device nor any file.
class Model : public Simulation {
 public:
  // With every automatic choice filled in.
  virtual const RunCase& setup() const = 0;
  virtual ResolvedCase resolved_case() const = 0;
  virtual const Timing& timing() const = 0;
  virtual std::string plan_text() const = 0;

  // Takes the device's memory. Stepping, and all that follows, needs this first.
  virtual void start() = 0;
  // What the steps to come will cost on average, over the present ones.
  virtual double cost_of_later_steps() const { return 1; }
  // Of all parts.
  virtual std::size_t device_bytes() const = 0;
  // Writes the present fields into the folder, as `stem` with an ending, and gives that ending.
  virtual std::string write_fields(const std::filesystem::path& folder, const std::string& stem) = 0;
  // Those that write_results() may write, other than summary.json.
  virtual std::vector<std::string> result_names() const = 0;

  // Judges the flow as it stands. A run that has neither failed nor ended was interrupted.
  virtual const RunSummary& finish(const Performance& performance) = 0;
  // These three follow finish(). Only the leading part gets a page.
  virtual void write_results(OutputFolder& folder) const = 0;
  virtual std::string summary_text() const = 0;
  virtual report::Page report_page() const = 0;

  // The rest is for a case that is solved on ever finer grids, each with a model of its own.

  // Whether a coarser grid has finished, and its results stand until this one's replace them.
  virtual bool follows_results() const { return false; }
  // A guess at the next grid's time over this one's, or zero if there can be none.
  virtual double cost_of_next_grid() const { return 0; }
  // After finish(), a line on the last grid that has finished.
  virtual std::string early_answer() const { return ""; }
  // For a summary that goes on. What it gives outlives the model.
  virtual std::function<std::unique_ptr<Model>()> next_grid() const { return {}; }
};

}  // namespace bruit
