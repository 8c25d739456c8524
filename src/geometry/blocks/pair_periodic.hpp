// The translations that take periodic edges onto each other.
#pragma once

#include <vector>

#include "geometry/blocks/side_edges.hpp"

namespace bruit::geometry {

// Gives partners to the rising list of edges. Returns those of them that lie in a stretch which no single
// translation pairs from end to end.
std::vector<int> pair_periodic(const std::vector<SideEdge>& edges, const std::vector<int>& periodic,
                               std::vector<Partner>& partners);

}  // namespace bruit::geometry
