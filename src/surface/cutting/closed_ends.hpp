// Branches that end without an opening, and where to cut them.
#pragma once

#include <vector>

#include "geometry/surface.hpp"

namespace bruit::surface {

struct ClosedEnd : geometry::Opening {
  bool is_artery = false;      // and not a stub or a sac
  bool opens_a_lumen = false;  // whether its piece needs cuts before any flow can pass through
};

// For each, the opening that a cut just behind its end would make, named end_1, end_2, ... by falling area.
// Only a tube counts, and it must be over a diameter long: a bump or a round sac does not.
std::vector<ClosedEnd> closed_ends(const geometry::VesselSurface& vessel);

}  // namespace bruit::surface
