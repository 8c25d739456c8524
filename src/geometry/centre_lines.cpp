#include "geometry/centre_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/error.hpp"
#include "geometry/lumen_graph.hpp"
#include "geometry/slicer.hpp"

namespace bruit::geometry {
namespace {

// A grid with fewer cells across a section measures it poorly.
constexpr double cells_to_measure = 6;

// A point of the wall counts too.
bool passes(const CentreLines& lines, const Vec3& point) {
  return std::ranges::any_of(lines.stations, [&](const Station& station) {
    return norm(station.position - point) < 0.75 * station.width;
  });
}

class CentreLineTracer {
 public:
  // With a slicer, it measures thin sections on the surface itself.
  CentreLineTracer(const Shape& shape, const LumenGraph& lumen, const Slicer* slicer)
      : shape_(shape), lumen_(lumen), slicer_(slicer) {
    lines_.ends.assign(shape.openings().size(), -1);
  }

  // Openings that no node touches are left without an end.
  void trace_tree(std::span<const int> order) {
    for (const int root : order) {
      const NodeId start = lines_.ends[root] < 0 ? lumen_.middle_of(root) : no_node;
      if (start == no_node) {
        continue;
      }
      const LumenGraph::Ways ways = lumen_.ways_to(std::array{start});
      root_ = static_cast<int>(lines_.stations.size());
      lines_.ends[root] = add(at_opening(root), -1);
      for (const int opening : order) {
        const NodeId end = lines_.ends[opening] < 0 ? lumen_.middle_of(opening) : no_node;
        if (end != no_node && ways.next[end] != no_node) {
          add_branch(opening, ways.path_from(end));
        }
      }
    }
  }

  void trace_detours() {
    for (std::vector<NodeId> path; !(path = lumen_.path_around(passed_)).empty();) {
      passed_.insert(passed_.end(), path.begin(), path.end());
      add_detour(std::move(path));
    }
  }

  const Network& lines() const { return lines_; }

 private:
  Station at_opening(int index) const {
    const Opening& opening = shape_.openings()[index];
    return station_at(lumen_.middle_of(index), opening.centre, opening.area);
  }

  Station station_at(NodeId node, const Vec3& position, double area) const {
    const double room = 2 * lumen_.clearance(node) + 1.5 * lumen_.spacing(node);
    return {position, area, std::min(2 * std::sqrt(area / std::numbers::pi), room)};
  }

  // None if it runs on beyond `reach`, as it does at a junction, or if a cap cuts it short.
  std::optional<Opening> slice_at(const Vec3& point, const Vec3& direction, double reach) const {
    std::optional<Slicer::Slice> slice = slicer_->slice(point, direction);
    const auto is_near = [&](const Vec3& corner) { return norm(corner - point) < reach; };
    return slice && !slice->meets_cap && std::ranges::all_of(slice->figure.rim, is_near)
               ? std::optional(std::move(slice->figure))
               : std::nullopt;
  }

  bool is_sliced(NodeId node) const {
    return slicer_ != nullptr && 2 * lumen_.clearance(node) < cells_to_measure * lumen_.spacing(node);
  }

  // Positions are averaged over a few nodes, to take the grid's zigzag out of lengths and directions.
  Station along(const std::vector<NodeId>& path, int k) const {
    const int last = static_cast<int>(path.size()) - 1;
    const auto at = [&](int index) { return lumen_.position(path[std::clamp(index, 0, last)]); };
    const NodeId node = path[k];
    const double clearance = lumen_.clearance(node);
    const double spacing = lumen_.spacing(node);
    const int span = std::max(3, static_cast<int>(clearance / spacing));
    const Vec3 direction = unit(at(k + span) - at(k - span));
    const double reach = 3 * clearance + spacing;
    if (is_sliced(node)) {
      // An orifice may lie between two nodes.
      for (const double links : {0.0, -0.25, 0.25, -0.5, 0.5}) {
        const Vec3 point = at(k) + (at(links < 0 ? k - 1 : k + 1) - at(k)) * std::abs(links);
        if (const auto slice = slice_at(point, direction, reach + spacing)) {
          return station_at(node, slice->centre, slice->area);
        }
      }
    }
    const double counted = lumen_.section_area(node, direction, reach);
    return station_at(node, (at(k - 1) + at(k) + at(k + 1)) / 3,
                      std::max(counted, std::numbers::pi * clearance * clearance));
  }

  int nodes_to_next(const Station& station, NodeId node) const {
    return std::max(1, static_cast<int>(station.width / 10 / lumen_.spacing(node)));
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
      const Vec3 offset = point - station.position;
      if (dot(offset, offset) < std::pow(nearest * station.width, 2) &&
          (k == root_ || std::ranges::count(lines_.ends, k) == 0)) {
        nearest = norm(offset) / station.width;
        best = k;
      }
    }
    return best;
  }

  // `path` runs from the opening to the root. The branch is the part before it meets the tree.
  void add_branch(int opening, const std::vector<NodeId>& path) {
    passed_.insert(passed_.end(), path.begin(), path.end());
    int parent = root_;
    int joint = 0;
    for (; joint < static_cast<int>(path.size()); ++joint) {
      if (const std::optional<int> holder = holder_of(lumen_.position(path[joint]))) {
        parent = *holder;
        break;
      }
    }
    // Sections near a cap would be cut short by it, so the cap's own area stands there.
    const Station end = at_opening(opening);
    // Thin sections are dear, and each is needed.
    std::vector<std::optional<Station>> thin(joint);
#pragma omp parallel for schedule(dynamic)
    for (int k = 1; k < joint; ++k) {
      thin[k] = is_sliced(path[k]) ? std::optional(along(path, k)) : std::nullopt;
    }
    for (int k = joint - 1; k > 0;) {
      const Station station = thin[k] ? *thin[k] : along(path, k);
      if (norm(station.position - end.position) > end.width / 4) {
        parent = add(station, parent);
      }
      k -= nodes_to_next(station, path[k]);
    }
    lines_.ends[opening] = add(end, parent);
  }

  double length_to(int station) const {
    double length = 0;
    for (int k = station; k >= 0; k = lines_.stations[k].parent) {
      length += lines_.stations[k].length;
    }
    return length;
  }

  // Both ends of the path lie on lines that are there already.
  void add_detour(std::vector<NodeId> path) {
    const auto station_of = [&](NodeId node) {
      const auto away = [&](const Station& station) {
        return norm(station.position - lumen_.position(node));
      };
      return static_cast<int>(std::ranges::min_element(lines_.stations, {}, away) - lines_.stations.begin());
    };
    if (length_to(station_of(path.front())) > length_to(station_of(path.back()))) {
      std::ranges::reverse(path);
    }
    Network::Detour detour = {static_cast<int>(lines_.stations.size()), station_of(path.front()),
                              station_of(path.back())};
    for (int k = 1; k + 1 < std::ssize(path); k += nodes_to_next(lines_.stations.back(), path[k])) {
      detour.last = add(along(path, k), detour.last);
    }
    lines_.detours.push_back(detour);
  }

  const Shape& shape_;
  const LumenGraph& lumen_;
  const Slicer* slicer_;
  Network lines_;
  std::vector<NodeId> passed_;  // by any line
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

int CentreLines::root_above(int station) const {
  int k = station;
  while (stations[k].parent >= 0) {
    k = stations[k].parent;
  }
  return k;
}

int nearest_station(std::span<const Station> stations, const Vec3& point) {
  int nearest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (int k = 0; k < std::ssize(stations); ++k) {
    // Most are ruled out without a root.
    const Vec3 offset = stations[k].position - point;
    const double reach = least + stations[k].width;
    if (dot(offset, offset) <= reach * reach && stations[k].gap_to(point) < least) {
      nearest = k;
      least = stations[k].gap_to(point);
    }
  }
  return nearest;
}

CentreLines trace_centre_lines(const Shape& shape, std::span<const int> order) {
  Network tree = trace_network(shape, order, {});
  return {std::move(tree.stations), std::move(tree.ends)};
}

std::vector<Station> detour_past(const Shape& shape, const CentreLines& tree, const Vec3& point) {
  if (passes(tree, point)) {
    return {};
  }
  // The roots stay the same.
  std::vector<int> order(tree.ends.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int opening) { return tree.ends[opening]; });
  const Network network = trace_network(shape, order, std::array{point});
  const int nearest = nearest_station(network.stations, point);
  std::vector<Station> line;
  for (const Network::Detour& detour : network.detours) {
    for (int k = detour.first; k <= detour.last && detour.first <= nearest && nearest <= detour.last; ++k) {
      line.push_back(network.stations[k]);
      line.back().parent = k - detour.first - 1;
    }
  }
  return line;
}

Network trace_network(const Shape& shape, std::span<const int> order, std::span<const Vec3> points) {
  constexpr double cells_to_follow = 2;
  constexpr double slack = 0.75;
  const auto for_nodes = [&](double nodes) { return std::cbrt(shape.volume() / nodes); };
  const double finest_whole = for_nodes(1e5);
  const double finest = for_nodes(3e6);
  // Beyond the finest grid of the whole vessel, a grid need only find the way, and slices give the sizes.
  const auto spacing_for = [&](double width) {
    return std::max(width / cells_to_measure, std::min(finest_whole, width / cells_to_follow));
  };
  double spacing = for_nodes(2e4);
  for (const Opening& opening : shape.openings()) {
    spacing = std::min(spacing, spacing_for(2 * opening.radius()));
  }
  Mesh mesh;
  std::optional<Slicer> slicer;
  while (true) {
    spacing = std::max(spacing, finest);
    if (slack * spacing < finest_whole && !slicer) {
      mesh = shape.mesh();
      slicer.emplace(mesh);
    }
    const LumenGraph lumen(shape, std::max(spacing, finest_whole), spacing);
    CentreLineTracer tracer(shape, lumen, slicer ? &*slicer : nullptr);
    tracer.trace_tree(order);
    const Network& lines = tracer.lines();
    // A throat that the grid missed looks like two lumens, one of them with a single opening.
    std::vector<int> openings_at_root(lines.stations.size());
    double narrowest = cells_to_measure * spacing;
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
    const bool has_tree = spacing == finest || (!has_stranded && spacing_for(narrowest) > slack * spacing);
    if (has_tree && !points.empty()) {
      tracer.trace_detours();
    }
    const auto is_passed = [&](const Vec3& point) { return passes(lines, point); };
    if (spacing == finest || (has_tree && std::ranges::all_of(points, is_passed))) {
      return lines;
    }
    spacing = has_stranded || has_tree ? spacing / 2 : std::max(spacing_for(narrowest), spacing / 2);
  }
}

}  // namespace bruit::geometry
