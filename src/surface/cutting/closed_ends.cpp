// A tip is a peak in the distance over the surface from some far point. The rings of equal distance from a
// tip first widen, and keep their width once they go round a tube. A short branch meets its parent before
// they have settled, so it is judged by its plane sections.
#include "surface/cutting/closed_ends.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <queue>
#include <span>
#include <unordered_set>
#include <utility>

#include "geometry/facets.hpp"
#include "surface/closing/assemble.hpp"
#include "surface/connectivity.hpp"
#include "surface/cutting/cross_sections.hpp"

namespace bruit::surface {
namespace {

// `across` is a section of a short blind branch. Its normal points at the end, which is `height` away. For a
// tube, rather than a sac or a bump, returns the section just behind that end.
// A tube keeps its width until a diameter behind its end. A bump widens all the way, a shallow sac has met
// its parent by then, and a deep one narrows to a neck.
std::optional<Opening> section_of_stub(const CrossSections& cross_sections, const Opening& across,
                                       double height) {
  const double radius = across.radius();
  const double step = 0.2 * radius;
  Vec3 centre = across.centre + across.normal * (height - radius);
  std::optional<Opening> first;
  double widest = 0;
  for (int steps = 5; steps <= 15; ++steps) {
    const std::optional<Loop> loop = cross_sections.section_in({centre, across.normal}, 2 * radius);
    if (!loop || (first && loop->section.radius() > 1.25 * first->radius())) {
      return steps > 10 ? first : std::nullopt;
    }
    widest = std::max(widest, loop->section.radius());
    if (loop->section.radius() < 0.87 * widest) {
      return std::nullopt;
    }
    first = first.value_or(loop->section);
    centre = loop->section.centre - across.normal * step;
  }
  return first;
}

double reach_of(const Opening& section) {
  double reach = 0;
  for (const Vec3& corner : section.rim) {
    reach = std::max(reach, norm(corner - section.centre));
  }
  return reach;
}

// An artery keeps its width for some way behind the cut, and then meets a junction. A sac narrows to a neck
// first.
bool is_an_artery(const CrossSections& cross_sections, const Opening& end) {
  Plane plane = {end.centre, end.normal};
  for (int steps = 1; steps <= 20; ++steps) {
    const std::optional<Loop> loop = cross_sections.section_in(
        {plane.point - plane.normal * (end.radius() / 4), plane.normal}, 2 * end.radius());
    if (!loop || reach_of(loop->section) > 1.25 * reach_of(end)) {
      return steps > 4;
    }
    if (loop->section.radius() < 0.65 * end.radius()) {
      return false;
    }
    plane = {loop->section.centre, unit(plane.normal + unit(plane.point - loop->section.centre))};
  }
  return true;
}

struct Tip {
  std::uint32_t point = 0;
  double length = 0;  // back to where it joins a longer branch
};

struct RimRing {
  Vec3 centre;
  double radius = 0;
};

class EndFinder {
 public:
  explicit EndFinder(const Mesh& mesh)
      : mesh_(mesh),
        one_rings_(mesh),
        cross_sections_(mesh),
        distances_(mesh.points.size(), HUGE_VAL),
        taken_(mesh.points.size(), false) {
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      for (const std::uint32_t point : mesh.triangles[t]) {
        taken_[point] = taken_[point] || mesh.labels[t] != wall_patch;
      }
    }
  }

  std::vector<ClosedEnd> find() {
    std::vector<ClosedEnd> ends;
    const std::vector<Tip> tips = find_tips();
    for (const bool as_stub : {false, true}) {
      for (const Tip& tip : tips) {
        if (std::optional<Opening> end = as_stub ? cut_across_stub(tip) : cut_behind(tip)) {
          ends.push_back({*end, is_an_artery(cross_sections_, *end)});
        }
      }
    }
    return ends;
  }

 private:
  // Along the edges, up to the limit. Lists the points that it reaches, nearest first.
  void measure_from(std::uint32_t source, double limit) {
    for (const std::uint32_t point : std::exchange(reached_, {})) {
      distances_[point] = HUGE_VAL;
    }
    using Entry = std::pair<double, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
    front.emplace(distances_[source] = 0, source);
    while (!front.empty()) {
      const auto [distance, point] = front.top();
      front.pop();
      if (distance > distances_[point]) {
        continue;
      }
      reached_.push_back(point);
      for (const auto& [next, after] : one_rings_.around(point)) {
        const double further = distance + norm(mesh_.points[next] - mesh_.points[point]);
        if (distance <= limit && further < distances_[next]) {
          front.emplace(distances_[next] = further, next);
        }
      }
    }
  }

  // Longest first.
  std::vector<Tip> find_tips() {
    measure_from(0, HUGE_VAL);
    measure_from(reached_.back(), HUGE_VAL);
    const double whole = distances_[reached_.back()];
    std::vector<Tip> tips{{reached_.front(), whole}, {reached_.back(), whole}};
    DisjointSets branches(mesh_.points.size());
    std::vector<bool> seen(mesh_.points.size(), false);
    for (auto point = reached_.rbegin(); point != reached_.rend(); ++point) {
      seen[*point] = true;
      for (const auto& [next, after] : one_rings_.around(*point)) {
        std::uint32_t lower = branches.root(*point);
        std::uint32_t higher = branches.root(next);
        if (!seen[next] || lower == higher) {
          continue;
        }
        if (distances_[lower] > distances_[higher]) {
          std::swap(lower, higher);
        }
        branches.join(lower, higher);
        if (const double length = distances_[lower] - distances_[*point]; length > 1e-3 * whole) {
          tips.push_back({lower, length});
        }
      }
    }
    std::ranges::stable_sort(tips, std::greater<>(), &Tip::length);
    return tips;
  }

  std::span<const std::uint32_t> within(double distance) const {
    return {reached_.begin(), std::ranges::partition_point(
                                  reached_, [&](std::uint32_t p) { return distances_[p] <= distance; })};
  }

  // Each triangle that the ring crosses counts by the length within it.
  RimRing ring_at(double distance) const {
    std::vector<std::pair<Vec3, double>> arcs;
    for (const std::uint32_t a : within(distance)) {
      for (const auto& [b, c] : one_rings_.around(a)) {
        const auto crossing = [&](std::uint32_t from, std::uint32_t to) {
          const double share = (distance - distances_[from]) / (distances_[to] - distances_[from]);
          return mesh_.points[from] + (mesh_.points[to] - mesh_.points[from]) * share;
        };
        if (distances_[b] > distance) {
          const Vec3 start = crossing(a, b);
          const Vec3 end = distances_[c] > distance ? crossing(a, c) : crossing(c, b);
          arcs.emplace_back((start + end) / 2, norm(end - start));
        }
      }
    }
    RimRing ring;
    double length = 0;
    for (const auto& [middle, step] : arcs) {
      length += step;
      ring.centre += middle * step;
    }
    ring.centre = ring.centre / length;
    for (const auto& [middle, step] : arcs) {
      ring.radius += norm(middle - ring.centre) * step / length;
    }
    return ring;
  }

  // Measures from the tip, and returns how far there is free wall.
  double room_behind(const Tip& tip, double limit) {
    measure_from(tip.point, taken_[tip.point] ? 0 : limit);
    const auto blocked = std::ranges::find_if(reached_, [&](std::uint32_t point) { return taken_[point]; });
    return std::min(limit, distances_[blocked == reached_.end() ? reached_.back() : *blocked]);
  }

  // Rings through a handful of triangles say nothing.
  double first_ring() const { return distances_[reached_[std::min<std::size_t>(12, reached_.size() - 1)]]; }

  void take(double distance) {
    for (const std::uint32_t point : within(distance)) {
      taken_[point] = true;
    }
  }

  std::optional<Opening> cut_behind(const Tip& tip) {
    // A tip on the far side of its parent seems shorter than it is.
    const double room = room_behind(tip, 1.3 * tip.length);
    double widest = 0;
    double distance = first_ring();
    while (distance > 0 && distance < room) {
      const RimRing ring = ring_at(distance);
      widest = std::max(widest, ring.radius);
      const double beyond = distance + 0.8 * ring.radius;
      if (distance > 2.5 * ring.radius && beyond < room && ring.radius > 0.7 * widest &&
          std::abs(ring_at(beyond).radius / ring.radius - 1) < 0.12) {
        if (std::optional<Opening> end = section_at(ring)) {
          take(beyond);
          return end;
        }
      }
      distance *= 1.08;
    }
    return std::nullopt;
  }

  std::optional<Opening> cut_across_stub(const Tip& tip) {
    // The front from the far point wraps round a stub, which leaves its tip only a small peak.
    const double room = room_behind(tip, 8 * tip.length);
    double distance = first_ring();
    for (int tries = 0; tries < 3 && distance > 0 && 1.2 * distance < room; distance *= 1.15) {
      const RimRing ring = ring_at(distance);
      if (distance < 1.6 * ring.radius || ring_at(1.2 * distance).radius > 1.12 * ring.radius) {
        continue;
      }
      ++tries;
      const std::optional<Opening> across = section_at(ring);
      const std::optional<double> height = across ? height_over(*across, room) : std::nullopt;
      if (std::optional<Opening> end =
              height ? section_of_stub(cross_sections_, *across, *height) : std::nullopt) {
        take(distance);
        return end;
      }
    }
    return std::nullopt;
  }

  // Of the wall around the tip, if the section cuts that off within the room.
  std::optional<double> height_over(const Opening& section, double room) const {
    const Plane plane{section.centre, section.normal};
    std::vector<std::uint32_t> front{reached_.front()};
    std::unordered_set<std::uint32_t> seen{reached_.front()};
    double height = 0;
    while (!front.empty()) {
      const std::uint32_t point = front.back();
      front.pop_back();
      if (distances_[point] >= room || plane.height(mesh_.points[point]) <= 0) {
        return std::nullopt;
      }
      height = std::max(height, plane.height(mesh_.points[point]));
      for (const auto& [next, after] : one_rings_.around(point)) {
        if (plane.height(mesh_.points[next]) > 0 && seen.insert(next).second) {
          front.push_back(next);
        }
      }
    }
    return height;
  }

  // Its normal points at the tip.
  std::optional<Opening> section_at(const RimRing& ring) const {
    const std::optional<Loop> loop = cross_sections_.smallest_through(ring.centre);
    if (!loop || loop->section.radius() > 1.2 * ring.radius || loop->section.radius() < 0.6 * ring.radius) {
      return std::nullopt;
    }
    double towards_tip = 0;
    for (const HalfEdge edge : loop->edges) {
      towards_tip += distances_[head(mesh_, edge)] - distances_[tail(mesh_, edge)];
    }
    if (!std::isfinite(towards_tip)) {
      return std::nullopt;
    }
    return towards_tip < 0 ? loop->section.reversed() : loop->section;
  }

  const Mesh& mesh_;
  OneRings one_rings_;
  CrossSections cross_sections_;
  std::vector<double> distances_;
  std::vector<std::uint32_t> reached_;
  std::vector<bool> taken_;  // by a cap, or an end that has been found
};

}  // namespace

std::vector<ClosedEnd> closed_ends(const VesselSurface& vessel) {
  std::vector<ClosedEnd> found;
  // An obstacle is wound inwards, so it has no section and no ends.
  for (const Mesh& piece : pieces_of(vessel.mesh)) {
    const std::vector<ClosedEnd> its_ends =
        signed_volume(piece) > 0 ? EndFinder(piece).find() : std::vector<ClosedEnd>();
    const std::size_t openings = openings_of(piece).size();
    for (const ClosedEnd& end : its_ends) {
      found.push_back(end);
      found.back().opens_a_lumen = openings < 2 && openings + its_ends.size() >= 2;
    }
  }
  std::vector<ClosedEnd> ends;
  int number = 0;
  for (const std::size_t k : order_openings({found.begin(), found.end()})) {
    do {
      found[k].name = fmt::format("end_{}", ++number);
    } while (std::ranges::count(vessel.openings, found[k].name, &Opening::name) > 0);
    ends.push_back(found[k]);
  }
  return ends;
}

}  // namespace bruit::surface
