// The [inlets.NAME] and [outlets.NAME] tables with any [windkessels], and whether they agree with each other.
#pragma once

#include "case/case.hpp"
#include "case/table.hpp"

namespace bruit {

// How far shares may miss a sum of 1.
inline constexpr double share_tolerance = 1e-5;

// Fills `boundaries` and `others`, given the geometry's unit.
void read_boundaries(const Table& root, Case& result);

}  // namespace bruit
