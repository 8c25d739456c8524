// `bruit polar`: a steady compressible case over angles and Mach numbers, many at once.
#pragma once

#include <cstdio>

#include "case/read_case.hpp"
#include "study/gas/gas_summary.hpp"
#include "study/run.hpp"

namespace bruit::study {

struct PolarPoint {
  Attitude attitude;
  GasSummary summary;
};

// Is given the points so far, and says whether to go on.
using AfterBatch = std::function<bool(const std::vector<PolarPoint>&)>;

// Each point is what a run of its own would give.
std::vector<PolarPoint> solve_polar(const GasPlan& plan, const std::vector<Attitude>& attitudes,
                                    const Worker& worker, const AfterBatch& after_batch = {});

struct PolarOptions {
  // Lists such as "-2,0,2" and ranges such as "-4:10:0.5". An empty one keeps the case's own value.
  std::string alphas;  // in degrees
  std::string machs;
  std::filesystem::path file;
};

// The status is that of the worst point.
Outcome polar(const AnyCase& given, const PolarOptions& options, const Worker& worker, std::FILE* log);

}  // namespace bruit::study
