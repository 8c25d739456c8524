#include "geometry/lumen.hpp"

#include <limits>
#include <queue>
#include <unordered_set>

namespace bruit::geometry {
namespace {

using Entry = std::pair<float, NodeId>;
using NearestFirst = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

constexpr float far_away = std::numeric_limits<float>::infinity();

std::vector<Int3> faces_and_edges() {
  std::vector<Int3> links = {{}};
  for (const Int3 link : {Int3{1, 0, 0},
                          {0, 1, 0},
                          {0, 0, 1},
                          {1, 1, 0},
                          {1, -1, 0},
                          {1, 0, 1},
                          {1, 0, -1},
                          {0, 1, 1},
                          {0, 1, -1}}) {
    links.push_back(link);
    links.push_back(-link);
  }
  return links;
}

}  // namespace

Lumen::Lumen(const Shape& shape, double spacing)
    : voxels_(shape, grid_around(shape.bounds(), shape.bounds(), spacing), faces_and_edges()),
      cut_links_(voxels_.count()) {
  for (const Span& span : voxels_.spans()) {
    for (int x = 0; x < span.length; ++x) {
      places_.push_back(span.start + Int3{x, 0, 0});
    }
  }
  for (const Cut& cut : voxels_.cuts()) {
    cut_links_[cut.node] |= 1U << cut.link;
  }
  measure_clearances();
}

template <class Visit>
void Lumen::for_each_neighbour(NodeId node, Visit visit) const {
  for (std::size_t link = 1; link < voxels_.links().size(); ++link) {
    if ((cut_links_[node] >> link & 1) == 0) {
      if (const NodeId other = voxels_.find(places_[node] + voxels_.links()[link]); other != no_node) {
        visit(other);
      }
    }
  }
}

// Each node hands the nearest wall point that it knows on to its neighbours.
void Lumen::measure_clearances() {
  clearances_.assign(voxels_.count(), far_away);
  std::vector<Vec3> nearest(voxels_.count());
  NearestFirst queue;
  const auto offer = [&](NodeId node, const Vec3& point) {
    const auto distance = static_cast<float>(norm(point - places_[node].as<double>()) * spacing());
    if (distance < clearances_[node]) {
      clearances_[node] = distance;
      nearest[node] = point;
      queue.emplace(distance, node);
    }
  };
  for (const Cut& cut : voxels_.cuts()) {
    if (cut.patch == wall_patch) {
      offer(cut.node,
            places_[cut.node].as<double>() + voxels_.links()[cut.link].as<double>() * double{cut.fraction});
    }
  }
  while (!queue.empty()) {
    const Entry entry = queue.top();
    queue.pop();
    if (entry.first == clearances_[entry.second]) {
      for_each_neighbour(entry.second, [&](NodeId other) { offer(other, nearest[entry.second]); });
    }
  }
}

NodeId Lumen::middle_of(int opening) const {
  NodeId best = no_node;
  for (const Cut& cut : voxels_.cuts()) {
    if (cut.patch == patch_of_opening(opening) &&
        (best == no_node || clearance(cut.node) > clearance(best))) {
      best = cut.node;
    }
  }
  return best;
}

std::vector<NodeId> Lumen::ways_to(NodeId root) const {
  std::vector<NodeId> next(voxels_.count(), no_node);
  std::vector<double> costs(voxels_.count(), far_away);
  NearestFirst queue;
  next[root] = root;
  costs[root] = 0;
  queue.emplace(0, root);
  while (!queue.empty()) {
    const Entry entry = queue.top();
    const NodeId node = entry.second;
    queue.pop();
    if (entry.first > static_cast<float>(costs[node])) {
      continue;
    }
    for_each_neighbour(node, [&](NodeId other) {
      const double room = clearance(other) / spacing() + 0.1;
      const double cost =
          costs[node] + norm((places_[other] - places_[node]).as<double>()) / (room * room * room);
      if (cost < costs[other]) {
        costs[other] = cost;
        next[other] = node;
        queue.emplace(static_cast<float>(cost), other);
      }
    });
  }
  return next;
}

// Counts the nodes within a cell of the plane, each by how near it is.
double Lumen::section_area(NodeId node, const Vec3& normal, double reach) const {
  const Vec3 axis = voxels_.grid().along_grid(normal);
  std::unordered_set<NodeId> seen = {node};
  std::vector<NodeId> waiting = {node};
  double cells = 1;
  while (!waiting.empty()) {
    const NodeId current = waiting.back();
    waiting.pop_back();
    for_each_neighbour(current, [&](NodeId other) {
      const Vec3 offset = (places_[other] - places_[node]).as<double>();
      const double weight = 1 - std::abs(dot(offset, axis));
      if (weight > 0 && norm(offset) * spacing() < reach && seen.insert(other).second) {
        cells += weight;
        waiting.push_back(other);
      }
    });
  }
  return cells * spacing() * spacing();
}

}  // namespace bruit::geometry
