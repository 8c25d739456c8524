// `bruit run`: from a case to its result files.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "case/case.hpp"
#include "case/gas/gas_case.hpp"
#include "study/results/summary.hpp"
#include "study/worker.hpp"

namespace bruit::study {

struct RunOptions {
  std::filesystem::path folder;
  bool resumes = false;  // from the checkpoint in the folder
  // For a program that holds Bruit as a library. The leading part calls it now and then with the steps done
  // and expected, and false interrupts the run. With one, the run leaves the process's signals alone.
  std::function<bool(std::int64_t done, std::int64_t expected)> progress = {};
  // A comment to start resolved.toml with, which therefore lasts just as long as these results do.
  std::string heading = {};
  // For runs that share a device. Called once the run is set up, and before it touches the folder, it waits
  // until the device is free. What it gives is dropped after the last step. It may throw.
  std::function<std::shared_ptr<void>()> take_turn = {};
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
