// Where blocks meet point for point.
#pragma once

#include <vector>

#include "geometry/blocks/side_edges.hpp"

namespace bruit::geometry {

// The edge that coincides with each, if any. The blocks must have passed check_cells.
std::vector<Partner> find_partners(const std::vector<SideEdge>& edges);

// The longest runs of partners, each listed once.
std::vector<Connection> connections_of(const std::vector<SideEdge>& edges,
                                       const std::vector<Partner>& partners);

}  // namespace bruit::geometry
