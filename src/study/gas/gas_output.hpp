// A compressible run's tables and fields, in SI.
#pragma once

#include "io/voxel_file.hpp"
#include "io/write_text.hpp"
#include "study/gas/gas_simulation.hpp"

namespace bruit::study {

// Of a flow in the solver's units.
double mach_of(const gas::Primitive<double>& flow, double gamma);

std::vector<io::Column> history_table(const GasSimulation& simulation);
std::vector<io::Column> surface_table(const GasSimulation& simulation, int patch);

// All parts call it, and the leading one gets them.
std::vector<io::Field> gas_fields(const GasSimulation& simulation);

}  // namespace bruit::study
