// Bruit as a library. docs/library.md is its manual.
//
// Bad input throws InputError, and a lack of memory, disk or device throws ResourceError. Both are an Error.
// Any function may be called from any thread.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace bruit::inline v1 {

// Such as "0.2.0".
std::string version();

// A case of any model whose keys have been checked. It never changes, and copies are cheap.
class Case {
 public:
  // Each override is KEY=VALUE, as for `--set`.
  static Case load(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});
  // As if `file` held the text: paths are relative to its folder, and results are named after it.
  static Case parse(std::string text, const std::filesystem::path& file = "case.toml",
                    const std::vector<std::string>& overrides = {});

  // The same case with further overrides.
  Case with_overrides(const std::vector<std::string>& overrides) const;

  const std::filesystem::path& file() const;
  const std::string& text() const;  // without the overrides
  const std::vector<std::string>& overrides() const;

  struct State;
  const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;

  explicit Case(std::shared_ptr<const State> state) : state_(std::move(state)) {}
};

// A JSON document. Its entries are named by JSON pointer, such as "/pressure_drops/descending/mean_pa", and
// asking for one that is missing or of another kind throws std::out_of_range.
class Summary {
 public:
  explicit Summary(std::string json);

  const std::string& json() const;
  bool has(const std::string& pointer) const;  // false for a null
  double number(const std::string& pointer) const;
  std::string text(const std::string& pointer) const;
  // The names in an object, or "0", "1" and so on for a list.
  std::vector<std::string> keys(const std::string& pointer) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

struct Array {
  std::string name;
  int components = 1;
  std::vector<double> values;  // the components of each row or point lie together
};

// Named arrays of one length.
struct Table {
  std::vector<Array> arrays;

  // The values of the array of that name. Throws std::out_of_range if there is none.
  const std::vector<double>& operator[](std::string_view name) const;
};

// Arrays with a value at each point.
struct Fields : Table {
  std::vector<double> points;              // x, y and z of each, in the case's geometry.unit
  std::vector<std::int64_t> triangles;     // of a wall: three points for each
  std::vector<std::array<int, 2>> blocks;  // of a compressible flow: the points along i and j, with i fastest
};

// A run's output folder. Files are read when they are asked for, and refused if a later run has replaced
// them.
class Results {
 public:
  explicit Results(const std::filesystem::path& folder);

  const std::filesystem::path& folder() const { return folder_; }
  const Summary& summary() const { return summary_; }
  // "converged", "finished", "not_converged", "interrupted", "diverged" or "implausible".
  std::string status() const { return summary_.text("/status"); }

  // The CSV files without their ending, such as "openings" and "lines/vertical".
  std::vector<std::string> table_names() const;
  Table table(const std::string& name) const;

  // Of each frame, in seconds.
  std::vector<double> frame_times() const;
  // A negative frame counts from the end.
  Fields fields(int frame = -1) const;
  Fields wall() const;
  // At one phase of the last cycle, with output.wall_frames.
  Fields wall(int frame) const;
  // The displacement and strain of an elastic wall.
  Fields wall_motion() const;

 private:
  std::filesystem::path folder_;
  Summary summary_;
};

// The flow diverged or is implausible. What it left is in the folder.
class FlowError : public Error {
 public:
  FlowError(const std::string& message, std::filesystem::path folder)
      : Error(message), folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
};

// Is called on the caller's thread, at the start and then up to ten times a second, while the work waits. To
// stop the work, return false or throw; an exception is passed on once the work has stopped in good order.
using Progress = std::function<bool(std::int64_t done, std::int64_t expected)>;

struct Options {
  std::filesystem::path out = {};  // default: as on the command line
  std::string device = "auto";     // "cpu", "gpu", or a list such as "0,1,2"
  int threads = 0;                 // for each part; default: all, shared out
  Progress progress = {};
  std::FILE* log = stderr;  // takes what the command would print; may be null
};

// Solves a case into the folder `out`. Progress counts steps, and a run that is stopped leaves a checkpoint.
// Throws FlowError if the flow fails.
Results run(const Case& setup, const Options& options = {});
// The same, from the checkpoint in that folder.
Results resume(const Case& setup, const Options& options = {});

// Solves a steady compressible case at each pair of angle and Mach number, into the CSV file `out`. An empty
// list keeps the case's own value. Progress counts points, and a polar that is stopped gives the finished
// ones.
Table polar(const Case& setup, const std::vector<double>& alphas_deg, const std::vector<double>& machs = {},
            const Options& options = {});

// The flags of `bruit calibrate`. Pressures have their unit, as in "120 mmHg", and what is not given takes
// the command's default.
struct Targets {
  std::string systolic;
  std::string diastolic;
  std::map<std::string, double> shares = {};  // of the mean outflow, by the name of an outlet or a group
  std::optional<std::string> at = {};
  std::optional<double> proximal = {};
  std::optional<std::string> distal_pressure = {};
  std::optional<std::string> pressure_tolerance = {};
  std::optional<double> share_tolerance = {};
  std::optional<int> runs = {};
  std::string mean = {};
  std::string flow = {};
  std::string cuff = {};  // such as "legs=95/70 mmHg"
  std::optional<double> hyperaemia = {};
};

struct Calibration {
  Summary summary;  // calibration.json
  // Of the best run. There is none if the first was stopped.
  std::optional<Case> setup;
  std::optional<Results> results;

  // "converged" if the targets are met, "not_converged" if not, or "interrupted".
  std::string status() const { return summary.text("/status"); }
};

// Fits a vessel's Windkessels, into the folder `out`. Progress counts the steps of each run, and one that is
// stopped carries on when the call is repeated. Throws FlowError if a run's flow fails.
Calibration calibrate(const Case& setup, const Targets& targets, const Options& options = {});

// The flags of `bruit inspect`.
struct InspectOptions {
  std::filesystem::path view = {};  // an .html file to write
  // These tell the lumen in an image.
  std::vector<int> labels = {};
  std::optional<double> level = {};
  std::optional<std::string> inside = {};      // "above" or "below"
  std::vector<std::string> named_labels = {};  // further labels, such as "aorta" or the range "1-12"
};

// The differences between two runs' output folders, as `bruit compare --json` gives them. `view` is an .html
// file to write.
Summary compare(const std::filesystem::path& a, const std::filesystem::path& b,
                const std::filesystem::path& view = {});

// The volume, openings, sacs and warnings of a geometry, as `bruit inspect --json` gives them. A case file
// has its own unit.
Summary inspect(const std::vector<std::filesystem::path>& surface, const std::string& unit = "",
                const InspectOptions& options = {});

}  // namespace bruit::inline v1
