#include "geometry/centre_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <queue>
#include <unordered_set>

#include "core/error.hpp"
#include "geometry/voxels.hpp"

namespace bruit::geometry {
namespace {

using Entry = std::pair<float, NodeId>;
using NearestFirst = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

constexpr float far_away = std::numeric_limits<float>::infinity();

constexpr std::size_t links_per_node = 18;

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

// The inside of a vessel as a graph of nodes, each with its distance from the wall.
class LumenGraph {
 public:
  LumenGraph(const Shape& shape, double spacing);

  const Voxels& voxels() const { return voxels_; }
  double spacing() const { return voxels_.grid().spacing; }
  double clearance(NodeId node) const { return clearances_[node]; }

  // The node at an opening that is furthest from the wall, or no_node.
  NodeId middle_of(int opening) const;
  // For each node, the next one on the way to `root` that keeps away from the wall; or no_node.
  std::vector<NodeId> ways_to(NodeId root) const;
  // The area of the connected cut through a node, no further from it than `reach`.
  double section_area(NodeId node, const Vec3& normal, double reach) const;

 private:
  template <class Visit>
  void for_each_neighbour(NodeId node, Visit visit) const;
  void measure_clearances();

  Voxels voxels_;
  std::vector<Int3> places_;
  std::vector<NodeId> neighbours_;  // for each node and link but the first; no_node where that is cut
  std::vector<float> clearances_;
};

LumenGraph::LumenGraph(const Shape& shape, double spacing)
    : voxels_(shape, grid_around(shape.bounds(), shape.bounds(), spacing), faces_and_edges()),
      neighbours_(links_per_node * voxels_.count()) {
  for (const Span& span : voxels_.spans()) {
    for (int x = 0; x < span.length; ++x) {
      places_.push_back(span.start + Int3{x, 0, 0});
    }
  }
#pragma omp parallel for schedule(dynamic, 64)
  for (const Span& span : voxels_.spans()) {
    for (std::size_t link = 0; link < links_per_node; ++link) {
      NodeId other = no_node;
      for (NodeId node = span.first; node < span.first + span.length; ++node) {
        // The neighbours of a row mostly lie in a row too, which saves a search.
        const Int3 place = places_[node] + voxels_.links()[link + 1];
        other = other + 1 < voxels_.count() && places_[other + 1] == place ? other + 1 : voxels_.find(place);
        neighbours_[links_per_node * node + link] = other;
      }
    }
  }
  for (const Cut& cut : voxels_.cuts()) {
    neighbours_[links_per_node * cut.node + cut.link - 1] = no_node;
  }
  measure_clearances();
}

template <class Visit>
void LumenGraph::for_each_neighbour(NodeId node, Visit visit) const {
  for (const NodeId other : std::span(&neighbours_[links_per_node * node], links_per_node)) {
    if (other != no_node) {
      visit(other);
    }
  }
}

// Each node hands the nearest wall point that it knows on to its neighbours.
void LumenGraph::measure_clearances() {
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

NodeId LumenGraph::middle_of(int opening) const {
  NodeId best = no_node;
  for (const Cut& cut : voxels_.cuts()) {
    if (cut.patch == patch_of_opening(opening) &&
        (best == no_node || clearance(cut.node) > clearance(best))) {
      best = cut.node;
    }
  }
  return best;
}

std::vector<NodeId> LumenGraph::ways_to(NodeId root) const {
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
double LumenGraph::section_area(NodeId node, const Vec3& normal, double reach) const {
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

class CentreLineTracer {
 public:
  CentreLineTracer(const Shape& shape, double spacing) : shape_(shape), lumen_(shape, spacing) {
    lines_.ends.assign(shape.openings().size(), -1);
  }

  // Openings that no node touches are left without an end.
  CentreLines trace(std::span<const int> order) {
    for (const int root : order) {
      const NodeId start = lines_.ends[root] < 0 ? lumen_.middle_of(root) : no_node;
      if (start == no_node) {
        continue;
      }
      const std::vector<NodeId> next = lumen_.ways_to(start);
      root_ = static_cast<int>(lines_.stations.size());
      lines_.ends[root] = add(at_opening(root), -1);
      for (const int opening : order) {
        const NodeId end = lines_.ends[opening] < 0 ? lumen_.middle_of(opening) : no_node;
        if (end != no_node && next[end] != no_node) {
          add_branch(opening, path_from(end, next));
        }
      }
    }
    return lines_;
  }

 private:
  static std::vector<NodeId> path_from(NodeId end, const std::vector<NodeId>& next) {
    std::vector<NodeId> path = {end};
    while (next[path.back()] != path.back()) {
      path.push_back(next[path.back()]);
    }
    return path;
  }

  Station at_opening(int index) const {
    const Opening& opening = shape_.openings()[index];
    const double room = 2 * lumen_.clearance(lumen_.middle_of(index)) + 1.5 * lumen_.spacing();
    return {opening.centre, opening.area, std::min(2 * opening.radius(), room)};
  }

  // Positions are averaged over a few nodes, to take the grid's zigzag out of lengths and directions.
  Station along(const std::vector<NodeId>& path, int k) const {
    const int last = static_cast<int>(path.size()) - 1;
    const auto at = [&](int index) { return lumen_.voxels().position(path[std::clamp(index, 0, last)]); };
    const double clearance = lumen_.clearance(path[k]);
    const int span = std::max(3, static_cast<int>(clearance / lumen_.spacing()));
    const Vec3 direction = unit(at(k + span) - at(k - span));
    const double counted = lumen_.section_area(path[k], direction, 3 * clearance + lumen_.spacing());
    const double area = std::max(counted, std::numbers::pi * clearance * clearance);
    const double width =
        std::min(2 * std::sqrt(area / std::numbers::pi), 2 * clearance + 1.5 * lumen_.spacing());
    return {(at(k - 1) + at(k) + at(k + 1)) / 3, area, width};
  }

  int add(Station station, int parent) {
    station.parent = parent;
    station.length = parent < 0 ? 0 : norm(station.position - lines_.stations[parent].position);
    lines_.stations.push_back(station);
    return static_cast<int>(lines_.stations.size()) - 1;
  }

  // The station of this lumen's tree whose middle part holds the point, if there is one.
  std::optional<int> holder_of(const Vec3& point) const {
    std::optional<int> best;
    double nearest = 0.35;
    for (int k = root_; k < static_cast<int>(lines_.stations.size()); ++k) {
      const Station& station = lines_.stations[k];
      const bool is_leaf =
          k != root_ && std::find(lines_.ends.begin(), lines_.ends.end(), k) != lines_.ends.end();
      if (const double gap = norm(point - station.position) / station.width; gap < nearest && !is_leaf) {
        nearest = gap;
        best = k;
      }
    }
    return best;
  }

  // `path` runs from the opening to the root. The branch is the part before it meets the tree.
  void add_branch(int opening, const std::vector<NodeId>& path) {
    int parent = root_;
    int joint = 0;
    for (; joint < static_cast<int>(path.size()); ++joint) {
      if (const std::optional<int> holder = holder_of(lumen_.voxels().position(path[joint]))) {
        parent = *holder;
        break;
      }
    }
    // Sections near a cap would be cut short by it, so the cap's own area stands there.
    const Station end = at_opening(opening);
    for (int k = joint - 1; k > 0;) {
      const Station station = along(path, k);
      if (norm(station.position - end.position) > end.width / 4) {
        parent = add(station, parent);
      }
      k -= std::max(1, static_cast<int>(station.width / 10 / lumen_.spacing()));
    }
    lines_.ends[opening] = add(end, parent);
  }

  const Shape& shape_;
  LumenGraph lumen_;
  CentreLines lines_;
  int root_ = 0;
};

}  // namespace

const Station& CentreLines::narrowest_before(int opening) const {
  int narrowest = ends[opening];
  for (int k = narrowest; k >= 0; k = stations[k].parent) {
    if (stations[k].width < stations[narrowest].width) {
      narrowest = k;
    }
  }
  return stations[narrowest];
}

int CentreLines::root_of(int opening) const {
  int k = ends[opening];
  while (stations[k].parent >= 0) {
    k = stations[k].parent;
  }
  return k;
}

CentreLines trace_centre_lines(const Shape& shape, std::span<const int> order) {
  constexpr double cells_across = 6;
  const double finest = std::cbrt(shape.volume() / 3e6);
  double spacing = std::cbrt(shape.volume() / 2e4);
  for (const Opening& opening : shape.openings()) {
    spacing = std::min(spacing, 2 * opening.radius() / cells_across);
  }
  while (true) {
    spacing = std::max(spacing, finest);
    CentreLines lines = CentreLineTracer(shape, spacing).trace(order);
    // A throat that the grid missed looks like two lumens, one of them with a single opening.
    std::vector<int> openings_at_root(lines.stations.size());
    double narrowest = cells_across * spacing;
    for (const int opening : order) {
      if (lines.ends[opening] < 0 && spacing == finest) {
        throw InputError(
            fmt::format("opening \"{}\" is too small beside the rest of the vessel; remove it from "
                        "the geometry",
                        shape.openings()[opening].name));
      }
      if (lines.ends[opening] < 0) {
        narrowest = 0;
        continue;
      }
      ++openings_at_root[lines.root_of(opening)];
      narrowest = std::min(narrowest, lines.narrowest_before(opening).width);
    }
    const bool has_stranded =
        std::find(openings_at_root.begin(), openings_at_root.end(), 1) != openings_at_root.end();
    if (spacing == finest || (!has_stranded && narrowest > 0.75 * cells_across * spacing)) {
      return lines;
    }
    spacing = has_stranded ? spacing / 2 : std::max(narrowest / cells_across, spacing / 2);
  }
}

}  // namespace bruit::geometry
