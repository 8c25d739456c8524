#include "surface/cutting/loops.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "geometry/cap.hpp"
#include "surface/closing/shell.hpp"

namespace bruit::surface {
namespace {

HalfEdge later(HalfEdge edge, unsigned steps) {
  return edge - edge % 3 + (edge + steps) % 3;
}

bool third_is_in_front(const Mesh& mesh, const Plane& plane, HalfEdge edge) {
  return plane.height(mesh.points[tail(mesh, later(edge, 2))]) > 0;
}

void cap(Mesh& mesh, std::vector<std::uint32_t> loop, int label) {
  const std::vector<Vec3> beside(loop.size());
  for (const std::uint32_t t : cap_end(mesh, measure_rim(mesh.points, std::move(loop), beside)).triangles) {
    mesh.labels[t] = label;
  }
}

// The points round the two sides of a cut, in the same order.
struct Seam {
  std::vector<std::uint32_t> back;
  std::vector<std::uint32_t> front;
};

Seam part(Mesh& mesh, const Loop& loop) {
  const std::size_t count = loop.edges.size();
  std::vector<std::uint32_t> back(count);
  std::vector<std::uint32_t> front(count);
  for (std::vector<std::uint32_t>* side : {&back, &front}) {
    std::iota(side->begin(), side->end(), mesh.points.size());
    mesh.points.insert(mesh.points.end(), loop.section.rim.begin(), loop.section.rim.end());
  }
  for (std::size_t i = 0; i < count; ++i) {
    const HalfEdge edge = loop.edges[i];
    const std::size_t j = (i + 1) % count;
    const std::uint32_t a = tail(mesh, edge);
    const std::uint32_t b = head(mesh, edge);
    const std::uint32_t c = tail(mesh, later(edge, 2));
    mesh.triangles.push_back(third_is_in_front(mesh, loop.plane, edge) ? Triangle{a, front[j], c}
                                                                       : Triangle{back[j], b, c});
    mesh.triangles.push_back({a, front[i], front[j]});
    mesh.triangles[edge / 3] = {back[i], b, back[j]};
    mesh.labels.resize(mesh.triangles.size(), int{mesh.labels[edge / 3]});
  }
  return {std::move(back), std::move(front)};
}

void cap_both(Mesh& mesh, Seam seam, int label_behind, int label_in_front) {
  std::ranges::reverse(seam.front);
  cap(mesh, std::move(seam.back), label_behind);
  cap(mesh, std::move(seam.front), label_in_front);
}

// The outer loop makes a detour round the hole, there and back along the shortest way between the two.
void take_in(Seam& outer, const Seam& hole, const Mesh& mesh) {
  std::tuple<double, std::size_t, std::size_t> nearest = {HUGE_VAL, 0, 0};
  for (std::size_t i = 0; i < outer.back.size(); ++i) {
    for (std::size_t j = 0; j < hole.back.size(); ++j) {
      nearest = std::min(nearest, {norm(mesh.points[outer.back[i]] - mesh.points[hole.back[j]]), i, j});
    }
  }
  const auto [length, from, to] = nearest;
  for (const auto side : {&Seam::back, &Seam::front}) {
    std::vector<std::uint32_t> detour = {(outer.*side)[from]};
    for (std::size_t k = 0; k <= hole.back.size(); ++k) {
      detour.push_back((hole.*side)[(to + k) % hole.back.size()]);
    }
    (outer.*side)
        .insert((outer.*side).begin() + static_cast<std::ptrdiff_t>(from), detour.begin(), detour.end());
  }
}

}  // namespace

std::optional<HalfEdge> LoopFinder::descent(const Plane& plane, std::uint32_t triangle) const {
  const auto in_front = [&](int corner) {
    return plane.height(mesh_.points[mesh_.triangles[triangle][corner]]) > 0;
  };
  const std::array front{in_front(0), in_front(1), in_front(2)};
  for (unsigned corner = 0; corner < 3; ++corner) {
    if (front[corner] && !front[(corner + 1) % 3]) {
      return 3 * triangle + corner;
    }
  }
  return std::nullopt;
}

Vec3 LoopFinder::meeting(const Plane& plane, HalfEdge edge) const {
  const Vec3& a = mesh_.points[tail(mesh_, edge)];
  const Vec3& b = mesh_.points[head(mesh_, edge)];
  // A plane through a point would otherwise leave triangles without area.
  return a + (b - a) * std::clamp(plane.height(a) / (plane.height(a) - plane.height(b)), 1e-7, 1 - 1e-7);
}

std::optional<Loop> LoopFinder::follow(const Plane& plane, HalfEdge first) const {
  std::vector<HalfEdge> edges;
  std::vector<Vec3> rim;
  HalfEdge edge = first;
  do {
    edges.push_back(edge);
    rim.push_back(meeting(plane, edge));
    edge = twins_[later(edge, third_is_in_front(mesh_, plane, edge) ? 1 : 2)];
    if (!is_paired(edge) || edges.size() > mesh_.triangles.size()) {
      return std::nullopt;
    }
  } while (edge != first);
  return Loop{plane, std::move(edges), geometry::section_within(std::move(rim), plane.normal)};
}

std::vector<Loop> LoopFinder::all(const Plane& plane) const {
  std::vector<Loop> loops;
  std::set<HalfEdge> seen;
  for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
    const std::optional<HalfEdge> edge = descent(plane, t);
    if (std::optional<Loop> loop = edge && !seen.contains(*edge) ? follow(plane, *edge) : std::nullopt) {
      seen.insert(loop->edges.begin(), loop->edges.end());
      loops.push_back(std::move(*loop));
    }
  }
  return loops;
}

std::vector<Loop> holes_in(const Opening& figure, std::vector<Loop> loops, bool wholly) {
  const geometry::Cap cap(figure);
  std::erase_if(loops, [&](const Loop& loop) {
    const auto within =
        std::ranges::count_if(loop.section.rim, [&](const Vec3& point) { return cap.covers(point); });
    return loop.section.area >= 0 || within < (wholly ? std::ssize(loop.section.rim) : 1);
  });
  return loops;
}

void split(Mesh& mesh, const Loop& loop, int label_behind, int label_in_front) {
  cap_both(mesh, part(mesh, loop), label_behind, label_in_front);
}

void split_all(Mesh& mesh, const Plane& plane, int label_behind, int label_in_front) {
  std::vector<Loop> loops = LoopFinder(mesh).all(plane);
  // A hole belongs to the smallest loop around it.
  std::ranges::stable_sort(loops, {}, [](const Loop& loop) { return loop.section.area; });
  const auto first_outer =
      std::ranges::find_if(loops, [](const Loop& loop) { return loop.section.area >= 0; });
  std::vector<Loop> holes(loops.begin(), first_outer);
  for (const Loop& outer : std::ranges::subrange(first_outer, loops.end())) {
    Seam seam = part(mesh, outer);
    for (const Loop& hole : holes.empty() ? holes : holes_in(outer.section, holes, false)) {
      take_in(seam, part(mesh, hole), mesh);
      std::erase_if(holes, [&](const Loop& other) { return other.edges == hole.edges; });
    }
    cap_both(mesh, std::move(seam), label_behind, label_in_front);
  }
}

}  // namespace bruit::surface
