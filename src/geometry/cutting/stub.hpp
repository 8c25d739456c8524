// Whether a short blind branch is a tube, rather than a sac or a bump.
#pragma once

#include <optional>

#include "geometry/cutting/cross_cut.hpp"

namespace bruit::geometry::cutting {

// `across` is a section of the branch whose normal points at its end, which is `height` away. For a tube,
// returns the section just behind that end.
std::optional<Opening> section_of_stub(const CrossCuts& cross_cuts, const Opening& across, double height);

}  // namespace bruit::geometry::cutting
