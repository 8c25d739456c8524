// `bruit run`: from a case to its result files.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

#include "case/case.hpp"
#include "case/gas/gas_case.hpp"
#include "study/results/summary.hpp"
#include "study/worker.hpp"

namespace bruit::study {

struct RunOptions {
  std::filesystem::path folder;
  bool resumes = false;  // from the checkpoint in the folder
};

struct Outcome {
  Status status = Status::finished;
  std::string text;  // for the terminal
};

// Every part calls these, and gets the same answer. Progress and warnings go to the leading part's `log`.

// Nothing in the folder is touched until the input has passed its checks.
Outcome run(const Case& setup, const RunOptions& options, const Worker& worker, std::FILE* log);
Outcome run(const GasCase& setup, const RunOptions& options, const Worker& worker, std::FILE* log);

// Checks the case and says what a run would take. It writes no files.
std::string dry_run(const Case& setup, const RunOptions& options, const Worker& worker, std::FILE* log);
std::string dry_run(const GasCase& setup, const RunOptions& options, const Worker& worker, std::FILE* log);

}  // namespace bruit::study
