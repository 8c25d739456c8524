// `bruit polar`: a steady compressible case over angles and Mach numbers, many at once.
#pragma once

#include <cstdio>

#include "case/read_case.hpp"
#include "io/write_text.hpp"
#include "study/gas/gas_summary.hpp"
#include "study/run.hpp"

namespace bruit::study {

struct PolarPoint {
  Attitude attitude;
  GasSummary summary;
};

// Is given the points so far, and says whether to go on.
using GoesOn = std::function<bool(const std::vector<PolarPoint>&)>;

// Each point is what a run of its own would give. A batch that is stopped within gives none.
std::vector<PolarPoint> solve_polar(const GasPlan& plan, const std::vector<Attitude>& attitudes,
                                    const Worker& worker, const GoesOn& after_batch = {},
                                    const GoesOn& within_batch = {});

struct PolarOptions {
  // Lists such as "-2,0,2" and ranges such as "-4:10:0.5". An empty one keeps the case's own value.
  std::string alphas;  // in degrees
  std::string machs;
  std::filesystem::path file;
  decltype(RunOptions::progress) progress = {};  // counts points
};

struct PolarOutcome : Outcome {
  std::vector<io::Column> table;  // as in the file; empty if no point was finished
};

// The status is that of the worst point.
PolarOutcome polar(const AnyCase& given, const PolarOptions& options, const Worker& worker, std::FILE* log);

}  // namespace bruit::study
