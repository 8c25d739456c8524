#include "geometry/blocks/find_connections.hpp"

#include <numeric>

namespace bruit::geometry {
namespace {

// The edge on the same side that follows the end (way = 1) or leads to the start (way = -1).
int neighbour(const std::vector<SideEdge>& edges, int edge, int way) {
  const int next = edge + (edges[edge].rises ? way : -way);
  return next >= 0 && next < std::ssize(edges) && same_side(edges[edge], edges[next]) ? next : no_edge;
}

// The faces of a cusp come within any tolerance of each other. Their gap opens by degrees, whereas at the
// true end of a connection it jumps from nothing. So a run is undone from its end back to such a jump.
void part_cusp(const std::vector<SideEdge>& edges, std::vector<Partner>& partners, int edge, int way) {
  const auto gap = [&](int a, int b) {
    const Vec3 offset = way > 0 ? edges[a].end - edges[b].start : edges[a].start - edges[b].end;
    return std::abs(dot(offset, edges[a].outward()));
  };
  while (edge != no_edge && partners[edge].edge != no_edge) {
    const int other = partners[edge].edge;
    const int next = neighbour(edges, edge, way);
    const int other_next = neighbour(edges, other, -way);
    if (next == no_edge || other_next == no_edge || partners[next].edge != no_edge ||
        partners[other_next].edge != no_edge ||
        gap(edge, other) <=
            std::max(gap(next, other_next) / 100, rounding(edges[edge].middle(), edges[edge].outward()))) {
      return;
    }
    partners[edge] = {};
    partners[other] = {};
    edge = neighbour(edges, edge, -way);
  }
}

}  // namespace

std::vector<Partner> find_partners(const std::vector<SideEdge>& edges) {
  std::vector<int> all(edges.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Partner> partners(edges.size());
  for (const std::array<int, 2>& pair : coinciding(edges, all, {})) {
    partners[pair[0]].edge = pair[1];
    partners[pair[1]].edge = pair[0];
  }
  for (const int edge : all) {
    part_cusp(edges, partners, edge, 1);
    part_cusp(edges, partners, edge, -1);
  }
  return partners;
}

std::vector<Connection> connections_of(const std::vector<SideEdge>& edges,
                                       const std::vector<Partner>& partners) {
  std::vector<Connection> connections;
  for (int edge = 0; edge < std::ssize(edges); ++edge) {
    const Partner& partner = partners[edge];
    if (partner.edge < edge) {
      continue;
    }
    const SideEdge& other = edges[partner.edge];
    const int step = edges[edge].rises == other.rises ? -1 : 1;
    const Partner before =
        edge > 0 && same_side(edges[edge - 1], edges[edge]) ? partners[edge - 1] : Partner{};
    if (before.edge >= edge && before.edge + step == partner.edge && same_side(edges[before.edge], other) &&
        before.shift == partner.shift) {
      ++connections.back().from.last;
      connections.back().to.last += step;
    } else {
      connections.push_back({edges[edge].place, other.place, partner.shift});
      if (step < 0) {
        std::swap(connections.back().to.first, connections.back().to.last);
      }
    }
  }
  return connections;
}

}  // namespace bruit::geometry
