// Where blocks meet, before any boundary is assigned.
#pragma once

#include <vector>

#include "blocks/connections.hpp"

namespace bruit::test {

inline std::vector<blocks::Connection> find_connections(const std::vector<blocks::Block>& blocks) {
  const std::vector<blocks::SideEdge> edges = blocks::side_edges(blocks);
  return blocks::connections_of(edges, blocks::find_partners(edges));
}

}  // namespace bruit::test
