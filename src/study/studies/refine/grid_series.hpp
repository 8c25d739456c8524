// A case on three grids and with a halved time step, alike in all else.
#pragma once

#include "study/studies/refine.hpp"

namespace bruit::study {

struct GridSeries {
  std::vector<Refinement::Run> runs;
  std::vector<AnyCase> cases;  // one for each run, known to pass every check
  std::vector<std::string> warnings;
};

GridSeries grid_series(const Case& setup, const RefineOptions& options, const Worker& worker);
GridSeries grid_series(const GasCase& setup, const RefineOptions& options, const Worker& worker);

}  // namespace bruit::study
