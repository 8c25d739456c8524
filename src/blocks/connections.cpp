#include "blocks/connections.hpp"

#include <algorithm>
#include <numeric>

namespace bruit::blocks {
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

// The right translation takes the end of some stretch to the end of another.
std::vector<Vec3> likely_shifts(const std::vector<SideEdge>& edges, const std::vector<int>& chosen) {
  std::vector<int> ends;
  for (const std::vector<int>& run : runs_of(edges, chosen)) {
    ends.insert(ends.end(), {run.front(), run.back()});
  }
  std::vector<Vec3> shifts;
  for (std::size_t k = 0; k < ends.size(); ++k) {
    for (std::size_t l = k + 1; l < ends.size(); ++l) {
      const SideEdge& a = edges[ends[k]];
      const SideEdge& b = edges[ends[l]];
      const auto fits = [&](const Vec3& shift) { return coincide(a, b, shift); };
      if (fits(b.end - a.start) && std::none_of(shifts.begin(), shifts.end(), fits)) {
        shifts.push_back(b.end - a.start);
      }
    }
  }
  return shifts;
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

std::vector<int> pair_periodic(const std::vector<SideEdge>& edges, const std::vector<int>& periodic,
                               std::vector<Partner>& partners) {
  for (std::vector<int> left = periodic; !left.empty();) {
    // On evenly spaced sides a sheared translation also pairs some edges, but fewer.
    std::vector<std::array<int, 2>> best;
    Vec3 best_shift;
    for (const Vec3& shift : likely_shifts(edges, left)) {
      if (auto pairs = coinciding(edges, left, shift); pairs.size() > best.size()) {
        best = std::move(pairs);
        best_shift = shift;
      }
    }
    if (best.empty()) {
      break;
    }
    for (const std::array<int, 2>& pair : best) {
      partners[pair[0]] = {pair[1], best_shift};
      partners[pair[1]] = {pair[0], -best_shift};
    }
    std::erase_if(left, [&](int edge) { return partners[edge].edge != no_edge; });
  }
  std::vector<int> unpaired;
  for (const std::vector<int>& run : runs_of(edges, periodic)) {
    if (std::any_of(run.begin(), run.end(), [&](int edge) {
          return partners[edge].edge == no_edge || partners[edge].shift != partners[run[0]].shift;
        })) {
      unpaired.insert(unpaired.end(), run.begin(), run.end());
    }
  }
  return unpaired;
}

}  // namespace bruit::blocks
