#include "geometry/slicer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "geometry/cap.hpp"

namespace bruit::geometry {
namespace {

constexpr std::size_t run_length = 32;

using Edge = std::pair<std::uint32_t, std::uint32_t>;  // the end below the plane, and the one above

bool may_meet(const Bounds& bounds, const Vec3& point, const Vec3& normal) {
  const Vec3 slope = {std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
  return std::abs(dot((bounds.low + bounds.high) / 2 - point, normal)) <= 0.501 * dot(bounds.size(), slope);
}

}  // namespace

Slicer::Slicer(const Mesh& closed) : mesh_(closed), runs_(closed.triangles.size() / run_length + 1) {
  for (std::size_t k = 0; k < mesh_.triangles.size(); ++k) {
    for (const std::uint32_t corner : mesh_.triangles[k]) {
      runs_[k / run_length].add(mesh_.points[corner]);
    }
  }
}

std::vector<Slicer::Slice> Slicer::loops(const Vec3& point, const Vec3& normal) const {
  const auto height = [&](std::uint32_t corner) { return dot(mesh_.points[corner] - point, normal); };
  // From the edge by which the loop enters each triangle to the one by which it leaves, with the patch.
  std::multimap<Edge, std::pair<Edge, int>> steps;
  for (std::size_t k = 0; k < mesh_.triangles.size(); ++k) {
    if (k % run_length == 0 && !may_meet(runs_[k / run_length], point, normal)) {
      k += run_length - 1;
      continue;
    }
    const auto& corners = mesh_.triangles[k];
    const bool is_above[] = {height(corners[0]) > 0, height(corners[1]) > 0, height(corners[2]) > 0};
    if (is_above[0] == is_above[1] && is_above[1] == is_above[2]) {
      continue;
    }
    Edge rising;
    Edge falling;
    for (int corner = 0; corner < 3; ++corner) {
      const int next = (corner + 1) % 3;
      if (!is_above[corner] && is_above[next]) {
        rising = {corners[corner], corners[next]};
      } else if (is_above[corner] && !is_above[next]) {
        falling = {corners[next], corners[corner]};
      }
    }
    if (rising != falling) {
      steps.emplace(falling, std::pair(rising, mesh_.labels[k]));
    }
  }
  std::vector<Slice> found;
  while (!steps.empty()) {
    Slice& loop = found.emplace_back();
    std::vector<Vec3> rim;
    for (auto step = steps.begin(); step != steps.end();) {
      const auto [edge, patch] = step->second;
      const Vec3& below = mesh_.points[edge.first];
      const double fraction = height(edge.first) / (height(edge.first) - height(edge.second));
      rim.push_back(below + (mesh_.points[edge.second] - below) * fraction);
      loop.meets_cap = loop.meets_cap || patch != wall_patch;
      steps.erase(step);
      step = steps.find(edge);
    }
    loop.figure = section_within(std::move(rim), normal);
  }
  std::erase_if(found, [](const Slice& loop) { return loop.figure.area == 0; });
  return found;
}

std::optional<Slicer::Slice> Slicer::slice(const Vec3& point, const Vec3& normal) const {
  const std::vector<Slice> all = loops(point, normal);
  std::optional<Slice> innermost;
  for (const Slice& loop : all) {
    if (Cap(loop.figure).covers(point) &&
        (!innermost || std::abs(loop.figure.area) < std::abs(innermost->figure.area))) {
      innermost = loop;
    }
  }
  if (!innermost || innermost->figure.area < 0) {
    return std::nullopt;
  }
  const Cap outline(innermost->figure);
  const double whole = innermost->figure.area;
  for (const Slice& loop : all) {
    // An obstacle may be partly in the wall.
    const std::vector<Vec3>& rim = loop.figure.rim;
    if (loop.figure.area < 0 && -loop.figure.area < whole) {
      const auto within =
          std::ranges::count_if(rim, [&](const Vec3& corner) { return outline.covers(corner); });
      innermost->figure.hole_area -=
          loop.figure.area * static_cast<double>(within) / static_cast<double>(rim.size());
    }
  }
  innermost->figure.area -= innermost->figure.hole_area;
  return innermost;
}

}  // namespace bruit::geometry
