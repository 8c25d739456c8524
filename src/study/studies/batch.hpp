// `bruit batch`: many cases, shared out among devices, and one row of results for each.
#pragma once

#include <cstdio>
#include <filesystem>

#include "study/crew.hpp"
#include "study/studies/figures.hpp"

namespace bruit::study {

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
enum class Setback { waiting, invalid, out_of_resources, error };

constexpr auto names(Setback) {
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
  Setback setback = Setback::waiting;  // if there are no figures
  std::string message;                 // likewise

  std::string_view status() const { return figures ? lbm::name(figures->status) : lbm::name(setback); }
  bool is_waiting() const { return !figures && setback == Setback::waiting; }
};

inline constexpr const char* batch_table_name = "batch.csv";

// Each of the crew's parts takes cases of its own. Only a table that cannot be read, or a folder that cannot
// be written, throws.
std::vector<BatchRow> batch(const BatchOptions& options, const Crew& crew, std::FILE* log);

std::string batch_csv(const std::vector<BatchRow>& rows);
std::string batch_text(const std::vector<BatchRow>& rows, bool is_dry_run);

}  // namespace bruit::study
