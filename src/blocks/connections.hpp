// Where blocks meet point for point, as they lie or after a periodic translation.
#pragma once

#include <vector>

#include "blocks/side_edges.hpp"

namespace bruit::blocks {

// The edge that coincides with each, if any. The blocks must have passed check_cells.
std::vector<Partner> find_partners(const std::vector<SideEdge>& edges);

// The longest runs of partners, each listed once.
std::vector<Connection> connections_of(const std::vector<SideEdge>& edges,
                                       const std::vector<Partner>& partners);

// Gives partners to the rising list of edges. Returns those of them that lie in a stretch which no single
// translation pairs from end to end.
std::vector<int> pair_periodic(const std::vector<SideEdge>& edges, const std::vector<int>& periodic,
                               std::vector<Partner>& partners);

}  // namespace bruit::blocks
