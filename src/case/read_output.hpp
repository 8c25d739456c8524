// What a run records: [output], and the named probes, lines, sections and drops.
#pragma once

#include "case/case.hpp"
#include "case/case_keys.hpp"
#include "case/table.hpp"

namespace bruit {

// [output] alone, and its keys again as TOML.
Case::Output read_output_table(const Table& table);
CaseKeys output_keys(const Case::Output& output);

Case::Output read_output(const Table& root, const LengthUnit& unit, int dimensions, bool is_vessel);

}  // namespace bruit
