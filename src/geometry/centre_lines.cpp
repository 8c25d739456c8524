#include "geometry/centre_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "geometry/lumen.hpp"

namespace bruit::geometry {
namespace {

class Tracer {
 public:
  Tracer(const Shape& shape, double spacing) : shape_(shape), lumen_(shape, spacing) {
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
  Lumen lumen_;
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
    CentreLines lines = Tracer(shape, spacing).trace(order);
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
