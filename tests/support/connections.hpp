// Where blocks meet, before any boundary is assigned.
#pragma once

#include <vector>

#include "geometry/blocks/find_connections.hpp"

namespace bruit::test {

inline std::vector<geometry::Connection> find_connections(const std::vector<geometry::Block>& blocks) {
  const std::vector<geometry::SideEdge> edges = geometry::side_edges(blocks);
  return geometry::connections_of(edges, geometry::find_partners(edges));
}

}  // namespace bruit::test
