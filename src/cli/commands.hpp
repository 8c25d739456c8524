// From a command's arguments to its study, and from what comes of that to an exit status.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include "case/case.hpp"
#include "study/bench.hpp"
#include "study/gas/polar.hpp"
#include "study/studies/batch.hpp"
#include "study/studies/calibrate.hpp"
#include "study/studies/refine.hpp"
#include "study/validate.hpp"

namespace bruit::cli {

enum Exit {
  done = 0,
  other = 1,
  bad_input = 2,
  failed = 3,
  no_resource = 4,
  interrupted = 5,
  not_converged = 6
};

struct Arguments {
  std::string file;
  std::vector<std::string> surfaces;
  std::string unit;
  Case::Geometry::Lumen lumen;
  std::string out;
  std::string device = "auto";
  int threads = 0;
  std::vector<std::string> overrides;
  bool resume = false;
  bool dry_run = false;
  bool json = false;
  study::PolarOptions polar;
  study::CalibrateOptions calibrate;
  study::RefineOptions refine;
  study::BatchOptions batch;
  study::BenchOptions bench;
  study::ValidateOptions validate;
};

Exit carry_out(const std::string& command, const Arguments& arguments, const parallel::Team& ranks);

// Prints the error.
Exit report(const std::exception_ptr& thrown);

}  // namespace bruit::cli
