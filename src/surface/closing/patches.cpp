#include "surface/closing/patches.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bruit::surface {
namespace {

constexpr double cos_sharp = 0.9;  // 26 degrees between neighbours

}  // namespace

Patches::Patches(const Mesh& mesh) : mesh_(mesh), twins_(find_twins(mesh)), marks_(mesh.triangles.size(), 0) {
  normals_.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    normals_.push_back(facet_normal(mesh, triangle));
  }
}

std::vector<CapPatch> Patches::labelled() {
  std::vector<CapPatch> caps;
  std::vector<bool> seen(mesh_.triangles.size(), false);
  for (std::uint32_t seed = 0; seed < seen.size(); ++seed) {
    if (seen[seed] || mesh_.labels[seed] == no_face) {
      continue;
    }
    seen[seed] = true;
    std::vector<std::uint32_t> piece{seed};
    flood(twins_, piece, [&](HalfEdge, HalfEdge to) {
      if (seen[to / 3] || mesh_.labels[to / 3] != mesh_.labels[seed]) {
        return false;
      }
      seen[to / 3] = true;
      return true;
    });
    if (std::optional<CapPatch> cap = outline(std::move(piece), false)) {
      cap->face = mesh_.labels[seed];
      caps.push_back(std::move(*cap));
    }
  }
  return caps;
}

std::vector<CapPatch> Patches::flat(std::vector<bool> taken, double cos_flat) {
  // Large triangles go first, as their normals are the most trustworthy.
  std::vector<std::pair<double, std::uint32_t>> seeds;
  for (std::uint32_t t = 0; t < taken.size(); ++t) {
    if (has_sharp_edge(t)) {
      seeds.emplace_back(-norm(area_vector(mesh_, mesh_.triangles[t])), t);
    }
  }
  std::sort(seeds.begin(), seeds.end());
  std::vector<CapPatch> caps;
  for (const auto& [order, seed] : seeds) {
    if (taken[seed]) {
      continue;
    }
    if (std::optional<CapPatch> cap = outline(grow_flat(seed, taken, cos_flat), true)) {
      for (const std::uint32_t t : cap->triangles) {
        taken[t] = true;
      }
      caps.push_back(std::move(*cap));
    }
  }
  return caps;
}

CapPatch Patches::with_bevel(CapPatch cap, std::vector<bool> taken) {
  const auto depth_of = [&](std::uint32_t t) {
    double depth = 0;
    for (const std::uint32_t point : mesh_.triangles[t]) {
      depth = std::max(depth, dot(cap.rim.centre - mesh_.points[point], cap.rim.normal));
    }
    return depth;
  };
  for (const std::uint32_t t : cap.triangles) {
    taken[t] = true;
  }
  const auto slopes = [&](std::uint32_t t) { return !taken[t] && dot(normals_[t], cap.rim.normal) > 0.1; };
  double depth = HUGE_VAL;
  for (const auto& loop : borders(cap.triangles)) {
    for (const HalfEdge edge : loop) {
      if (!is_paired(twins_[edge]) || !slopes(twins_[edge] / 3)) {
        return cap;
      }
      depth = std::min(depth, depth_of(twins_[edge] / 3));
    }
  }
  std::vector<std::uint32_t> triangles = cap.triangles;
  flood(twins_, triangles, [&](HalfEdge, HalfEdge to) {
    const bool enters = slopes(to / 3) && depth_of(to / 3) < 1.1 * depth;
    taken[to / 3] = taken[to / 3] || enters;
    return enters;
  });
  std::optional<CapPatch> whole = outline(std::move(triangles), false);
  return whole && whole->holes.empty() && whole->rim.roughness < 0.01 && whole->rim.area < 5 * cap.rim.area
             ? *whole
             : cap;
}

bool Patches::has_sharp_edge(std::uint32_t triangle) const {
  for (HalfEdge edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
    if (is_paired(twins_[edge])) {
      const Vec3& other = normals_[twins_[edge] / 3];
      const Vec3 along = mesh_.points[head(mesh_, edge)] - mesh_.points[tail(mesh_, edge)];
      if (dot(normals_[triangle], other) < cos_sharp && dot(cross(normals_[triangle], other), along) > 0) {
        return true;
      }
    }
  }
  return false;
}

// Comparing with the mean normal, and not the neighbour's, stops the patch leaking over a blunt bit of rim.
std::vector<std::uint32_t> Patches::grow_flat(std::uint32_t seed, std::vector<bool>& taken,
                                              double cos_flat) const {
  std::vector<std::uint32_t> patch{seed};
  taken[seed] = true;
  Vec3 projected = area_vector(mesh_, mesh_.triangles[seed]);
  const auto enter = [&](HalfEdge, HalfEdge to) {
    const std::uint32_t t = to / 3;
    if (taken[t]) {
      return false;
    }
    const Vec3 normal = unit(projected);
    if (normals_[t] == Vec3{}) {
      // A sliver has no normal, and belongs if it lies in the plane.
      const Vec3 apex = mesh_.points[mesh_.triangles[t][(to + 2) % 3]] - middle(mesh_, to);
      taken[t] = std::abs(dot(apex, normal)) < 1e-3 * std::sqrt(norm(projected));
    } else {
      taken[t] = dot(normals_[t], normal) > cos_flat;
    }
    if (taken[t]) {
      projected += area_vector(mesh_, mesh_.triangles[t]);
    }
    return static_cast<bool>(taken[t]);
  };
  flood(twins_, patch, enter);
  // The mean has settled by now, so triangles that the first few turned away get another chance.
  flood(twins_, patch, enter);
  return patch;
}

std::vector<std::vector<HalfEdge>> Patches::borders(const std::vector<std::uint32_t>& triangles) {
  ++mark_;
  for (const std::uint32_t t : triangles) {
    marks_[t] = mark_;
  }
  std::vector<HalfEdge> edges;
  for (const std::uint32_t t : triangles) {
    for (HalfEdge edge = 3 * t; edge < 3 * t + 3; ++edge) {
      if (!is_paired(twins_[edge]) || marks_[twins_[edge] / 3] != mark_) {
        edges.push_back(edge);
      }
    }
  }
  std::vector<std::vector<HalfEdge>> loops = chain_loops(mesh_, edges);
  // There and back along a crowded edge within the patch.
  std::erase_if(loops, [](const auto& loop) { return loop.size() == 2; });
  return loops;
}

// The triangles that a border of the marked patch cuts off, if they are few and their area is under
// `largest`.
std::vector<std::uint32_t> Patches::blemish_within(const std::vector<HalfEdge>& border, double largest) {
  if (!is_paired(twins_[border[0]])) {
    return {};
  }
  std::vector<std::uint32_t> inner{twins_[border[0]] / 3};
  double area = norm(area_vector(mesh_, mesh_.triangles[inner[0]]));
  bool small = area < largest && marks_[inner[0]] != mark_ && mesh_.labels[inner[0]] != no_face;
  flood(twins_, inner, [&](HalfEdge, HalfEdge to) {
    if (!small || marks_[to / 3] == mark_ || std::find(inner.begin(), inner.end(), to / 3) != inner.end()) {
      return false;
    }
    area += norm(area_vector(mesh_, mesh_.triangles[to / 3]));
    small = area < largest && inner.size() < 32 && mesh_.labels[to / 3] == mesh_.labels[inner[0]];
    return true;
  });
  return small ? inner : std::vector<std::uint32_t>{};
}

// Walks over the wall, away from the rim's centre, for a quarter of its radius.
Vec3 Patches::normal_beyond(HalfEdge edge, const Rim& rim) const {
  const Vec3 start = middle(mesh_, edge);
  const Vec3 across = cross(rim.normal, start - rim.centre);
  const auto side = [&](std::uint32_t point) { return dot(mesh_.points[point] - start, across); };
  const double reach = 0.25 * std::sqrt(rim.area / std::numbers::pi);
  Vec3 normal;
  for (int step = 0; step < 100 && is_paired(twins_[edge]); ++step) {
    const HalfEdge entry = twins_[edge];
    normal = normals_[entry / 3];
    const HalfEdge next = entry - entry % 3 + (entry + 1) % 3;
    const bool parted = (side(tail(mesh_, next)) > 0) != (side(head(mesh_, next)) > 0);
    edge = parted ? next : entry - entry % 3 + (entry + 2) % 3;
    const double a = side(tail(mesh_, edge));
    const double b = side(head(mesh_, edge));
    const Vec3& from = mesh_.points[tail(mesh_, edge)];
    if (a == b || norm(from - start + (mesh_.points[head(mesh_, edge)] - from) * (a / (a - b))) > reach) {
      break;
    }
  }
  return normal;
}

Rim Patches::rim_of(const std::vector<HalfEdge>& border) const {
  std::vector<std::uint32_t> loop;
  std::vector<Vec3> beside;
  for (const HalfEdge edge : border) {
    loop.push_back(tail(mesh_, edge));
    beside.push_back(is_paired(twins_[edge]) ? normals_[twins_[edge] / 3] : Vec3{});
  }
  return measure_rim(mesh_.points, std::move(loop), std::move(beside));
}

std::optional<CapPatch> Patches::outline(std::vector<std::uint32_t> triangles, bool absorb_blemishes) {
  CapPatch cap;
  for (const std::uint32_t t : triangles) {
    cap.moments.add(mesh_, mesh_.triangles[t]);
  }
  std::vector<std::vector<HalfEdge>> loops = borders(triangles);
  if (loops.size() > 1 && absorb_blemishes) {
    for (const auto& loop : loops) {
      for (const std::uint32_t t : blemish_within(loop, 0.05 * cap.moments.area)) {
        marks_[t] = mark_;
        triangles.push_back(t);
        cap.moments.add(mesh_, mesh_.triangles[t]);
      }
    }
    loops = borders(triangles);
  }
  if (loops.empty() || (loops.size() > 1 && cap.moments.flatness() < 0.7)) {
    return std::nullopt;
  }
  std::size_t outer = loops.size();
  for (std::size_t k = 0; k < loops.size(); ++k) {
    Rim rim = rim_of(loops[k]);
    if (loops.size() > 1 && dot(rim.normal, cap.moments.projected) <= 0) {
      cap.holes.push_back(std::move(rim));
    } else {
      cap.rim = std::move(rim);
      outer = k;
    }
  }
  if (cap.holes.size() + 1 != loops.size()) {
    return std::nullopt;
  }

  // Smoothing rounds a cap's edge off, so the wall beside a disc is judged a little further on.
  const Rim& rim = cap.rim;
  if (rim.lean > 0.3 && rim.loop.size() >= 12 && rim.roundness() > 0.6 && rim.roughness < 0.05 &&
      rim.concave < 0.05 && cap.moments.flatness() > 0.98) {
    std::vector<Vec3> further;
    for (const HalfEdge edge : loops[outer]) {
      further.push_back(normal_beyond(edge, rim));
    }
    cap.rim = measure_rim(mesh_.points, rim.loop, std::move(further));
  }
  cap.triangles = std::move(triangles);
  return cap;
}

}  // namespace bruit::surface
