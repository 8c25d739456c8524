// The tables of a compressible case. docs/compressible.md describes the keys.
#pragma once

#include "case/gas/gas_case.hpp"
#include "case/table.hpp"

namespace bruit {

// All but its CaseFile.
GasCase read_gas_case(const Value& document, bool is_viscous);

// [geometry] and [grid], after the free stream.
void read_gas_geometry(const Table& root, GasCase& setup);

// [boundaries] and [initial], after the geometry.
void read_gas_conditions(const Table& root, GasCase& setup);

}  // namespace bruit
