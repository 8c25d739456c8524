// What a run records: [output], [probes.NAME] and [lines.NAME].
#pragma once

#include "case/case.hpp"
#include "case/table.hpp"

namespace bruit {

Case::Output read_output(const Table& root, const LengthUnit& unit, int dimensions);

}  // namespace bruit
