// Where blocks meet point for point.
#pragma once

#include <vector>

#include "geometry/blocks/side_edges.hpp"

namespace bruit::geometry {

// The longest runs of coinciding edges, each listed once. The blocks must have passed check_cells.
std::vector<Connection> find_connections(const std::vector<Block>& blocks);

// Its two steps, for callers that change the partners between them.
std::vector<Partner> find_partners(const std::vector<SideEdge>& edges);
std::vector<Connection> connections_of(const std::vector<SideEdge>& edges,
                                       const std::vector<Partner>& partners);

}  // namespace bruit::geometry
