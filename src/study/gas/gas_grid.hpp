// A compressible case's grid, with its boundaries.
#pragma once

#include "case/gas/gas_case.hpp"
#include "study/worker.hpp"

namespace bruit::study {

// In reference lengths. Notes the choices that it makes in `setup`, and adds to its warnings. Throws
// ResourceError at once if a generated grid would not fit in memory.
geometry::BlockGrid make_gas_grid(GasCase& setup, const Worker& worker);

// What one case takes on a device, at most.
double gas_bytes_per_node(const GasCase& setup);

}  // namespace bruit::study
