// `bruit batch`: many cases, shared out among devices, and one row of results for each.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>

#include "run/supervisor.hpp"
#include "studies/runs/figures.hpp"

namespace bruit::studies {

struct BatchOptions {
  std::vector<std::filesystem::path> inputs;  // case files, and tables or lists of them
  std::filesystem::path base;                 // the case of a row that names none
  std::vector<std::string> overrides;         // for every case
  std::filesystem::path folder;
  bool dry_run = false;  // checks each case up to its grid, and writes nothing
  // Whether a device sets up one case while it solves another. By default a GPU does, and a CPU, whose cores
  // would do both, does not.
  std::optional<bool> overlaps = std::nullopt;
};

// Why a case has no summary.
enum class RowError { waiting, invalid, out_of_resources, error };

constexpr auto names(RowError) {
  return std::to_array<std::string_view>({"waiting", "invalid", "out_of_resources", "error"});
}

struct BatchRow {
  std::string name;
  std::string origin;  // such as "cohort.csv:3"
  std::filesystem::path file;
  std::vector<std::string> overrides;
  std::vector<std::pair<std::string, std::string>> cells;  // as given, under their headings
  std::string folder;                                      // within the batch's

  std::optional<Figures> figures;
  RowError error_kind = RowError::waiting;  // if there are no figures
  std::string message;                      // likewise

  std::string_view status() const { return figures ? bruit::name(figures->status) : bruit::name(error_kind); }
  bool is_waiting() const { return !figures && error_kind == RowError::waiting; }
};

inline constexpr const char* batch_table_name = "batch.csv";

// Each of the devices' parts takes cases of its own. Only a table that cannot be read, or a folder that
// cannot be written, throws.
std::vector<BatchRow> batch(const BatchOptions& options, const Devices& devices, std::FILE* log);

std::string batch_csv(const std::vector<BatchRow>& rows);
std::string batch_text(const std::vector<BatchRow>& rows, bool is_dry_run);

// Each has a name and a folder of its own. A bad row comes back invalid, and a bad table throws InputError.
std::vector<BatchRow> read_rows(const BatchOptions& options, std::FILE* log);

// Jobs in order, each done by whichever of the devices is free.
// Thrown through a job that was still waiting for its device when a signal came.
struct Stopped {};

// The context is a whole of one part. `alone` says that no other job holds any of the device's memory.
using Job =
    std::function<void(std::size_t job, const Context& context, const TakeTurn& take_turn, bool alone)>;

// With `overlaps`, which is the default for a GPU, a device has two jobs in hand, which take turns to step. A
// job that throws ResourceError beside another is started again alone. Any other error, and a stop signal,
// ends the queue once the jobs in hand have ended.
void share_out(std::size_t jobs, const Devices& devices, std::optional<bool> overlaps, const Job& job);

}  // namespace bruit::studies
