#include "surface/cutting/rounded_rims.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "geometry/facets.hpp"
#include "surface/closing/assemble.hpp"
#include "surface/cutting/closed_ends.hpp"
#include "surface/cutting/cross_sections.hpp"
#include "surface/cutting/cut_vessel.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

// The flat part of a closed end, as if it were a cap. A hemisphere has 12% of its section within 20 degrees
// of its pole.
std::optional<Opening> flat_of(const Mesh& mesh, const CrossSections& cross_sections, const Opening& end) {
  std::vector<std::uint32_t> triangles{cross_sections.nearest_boundary(end.rim[0]).triangle};
  std::vector<bool> seen(mesh.triangles.size(), false);
  flood(cross_sections.loops().twins(), triangles, [&](HalfEdge edge, HalfEdge to) {
    const auto beyond = [&](std::uint32_t point) {
      return dot(mesh.points[point] - end.centre, end.normal) > 0;
    };
    const bool enters = !seen[to / 3] && (beyond(tail(mesh, edge)) || beyond(head(mesh, edge)));
    seen[to / 3] = seen[to / 3] || enters;
    return enters;
  });
  Vec3 normal = end.normal;
  geometry::AreaMoments flat;
  std::vector<std::uint32_t> facing;
  for (const double cosine : {0.6, 0.8, 0.9, 0.94}) {
    flat = {};
    facing.clear();
    for (const std::uint32_t t : triangles) {
      if (dot(facet_normal(mesh, mesh.triangles[t]), normal) > cosine) {
        flat.add(mesh, mesh.triangles[t]);
        facing.push_back(t);
      }
    }
    if (flat.area < 0.3 * end.area) {
      return std::nullopt;
    }
    normal = unit(flat.projected);
  }
  // The steps of a dome of voxels face one way too, but from many levels.
  double spread = 0;
  for (const std::uint32_t t : facing) {
    const double height = dot(centroid(mesh, mesh.triangles[t]) - flat.centre, normal);
    spread += height * height * norm(area_vector(mesh, mesh.triangles[t])) / flat.area;
  }
  const Opening cap{"", flat.centre, normal, flat.area, {}};
  return std::sqrt(spread) < 0.17 * cap.radius() ? std::optional(cap) : std::nullopt;
}

// Patches of wall that are flat and about round, which also finds the ends of branches too short to trace.
std::vector<Opening> flat_discs(const Mesh& mesh, const std::vector<HalfEdge>& twins) {
  std::vector<Opening> discs;
  std::vector<bool> seen(mesh.triangles.size(), false);
  for (std::uint32_t seed = 0; seed < mesh.triangles.size(); ++seed) {
    if (seen[seed] || mesh.labels[seed] != wall_patch) {
      continue;
    }
    seen[seed] = true;
    geometry::AreaMoments flat;
    flat.add(mesh, mesh.triangles[seed]);
    std::vector<std::uint32_t> patch{seed};
    flood(twins, patch, [&](HalfEdge, HalfEdge to) {
      const Triangle& triangle = mesh.triangles[to / 3];
      if (seen[to / 3] || dot(facet_normal(mesh, triangle), flat.projected) <= 0.94 * norm(flat.projected)) {
        return false;
      }
      seen[to / 3] = true;
      flat.add(mesh, triangle);
      return true;
    });
    const Opening disc{"", flat.centre, unit(flat.projected), flat.area, {}};
    const auto is_near = [&](std::uint32_t t) {
      return norm(centroid(mesh, mesh.triangles[t]) - disc.centre) < 1.3 * disc.radius();
    };
    if (patch.size() >= 20 && flat.flatness() > 0.985 && std::ranges::all_of(patch, is_near)) {
      discs.push_back(disc);
    }
  }
  return discs;
}

// Where the vessel stops widening behind a cap, if it widens at once and soon stops, as a taper does not.
std::optional<PlaneCut> cut_behind(const CrossSections& cross_sections, const Opening& cap) {
  const auto section_at = [&](double radii) {
    const std::optional<Loop> loop = cross_sections.section_in(
        {cap.centre - cap.normal * (radii * cap.radius()), cap.normal}, 3 * cap.radius());
    return loop ? loop->section : Opening{};
  };
  const double full = section_at(0.8).area;
  const double gain = full - cap.area;
  const double further = section_at(1.4).area;
  if (gain < 0.08 * full || gain > 0.75 * full || further == 0 || std::abs(further - full) > 0.25 * gain) {
    return std::nullopt;
  }
  for (int step = 1; step <= 8; ++step) {
    if (const Opening section = section_at(0.1 * step); section.area > 0.98 * full) {
      return PlaneCut{"", section.centre, cap.normal};
    }
  }
  return std::nullopt;
}

VesselSurface renumbered(VesselSurface vessel, const std::vector<PlaneCut>& cuts) {
  for (Opening& opening : vessel.openings) {
    opening.name.clear();
  }
  arrange_openings(vessel);
  std::vector<Vec3> places(cuts.size());
  std::ranges::transform(cuts, places.begin(), &PlaneCut::at);
  vessel.notes.push_back(
      fmt::format("Cut open, just behind a rounded rim, {}.", counted_places("flat end", places)));
  return vessel;
}

}  // namespace

VesselSurface trim_rounded_rims(VesselSurface vessel) {
  const CrossSections cross_sections(vessel.mesh);
  std::vector<Opening> caps = vessel.openings;
  for (const Opening& end : closed_ends(vessel)) {
    if (const std::optional<Opening> flat = flat_of(vessel.mesh, cross_sections, end)) {
      caps.push_back(*flat);
    }
  }
  // Among steps, the top of any sac is a flat disc.
  if (!vessel.is_terraced) {
    std::ranges::copy(flat_discs(vessel.mesh, cross_sections.loops().twins()), std::back_inserter(caps));
  }

  std::vector<PlaneCut> cuts;
  for (const Opening& cap : caps) {
    const auto is_same = [&](const PlaneCut& cut) { return norm(cut.at - cap.centre) < 1.2 * cap.radius(); };
    if (const auto cut =
            std::ranges::any_of(cuts, is_same) ? std::nullopt : cut_behind(cross_sections, cap)) {
      cuts.push_back({fmt::format("rim_{}", cuts.size()), cut->at, cut->normal});
    }
  }
  while (!cuts.empty()) {
    try {
      return renumbered(cut_vessel(vessel, cuts), cuts);
    } catch (const CutError& error) {
      // The user did not ask for it, and is still told of a branch that stays closed.
      std::erase_if(cuts, [&](const PlaneCut& cut) { return cut.name == error.name; });
    }
  }
  return vessel;
}

}  // namespace bruit::surface
