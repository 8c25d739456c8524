// The tables of a vessel's or a box's case.
#pragma once

#include "case/case.hpp"
#include "case/table.hpp"

namespace bruit {

// All but its CaseFile.
Case read_incompressible(const Value& document);

}  // namespace bruit
