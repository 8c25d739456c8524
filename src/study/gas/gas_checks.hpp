// Refusals and warnings for a compressible case on its grid.
#pragma once

#include "study/gas/gas_plan.hpp"

namespace bruit::study {

// Throws InputError for a region of [initial] that holds no node.
void check_regions(const GasPlan& plan);

// Both throw InputError, and give warnings.
std::vector<std::string> check_grid(const GasPlan& plan);
std::vector<std::string> check_attitude(const GasPlan& plan, const Attitude& attitude);

// The least distance across any cell, in reference lengths.
double narrowest_cell(const geometry::BlockGrid& grid);

}  // namespace bruit::study
