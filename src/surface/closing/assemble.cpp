#include "surface/closing/assemble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "geometry/facets.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

Opening opening_of(const CapPatch& cap, const Mesh& mesh, const std::vector<std::string>& face_names) {
  const auto corners_of = [&](const Rim& rim) {
    std::vector<Vec3> corners(rim.loop.size());
    std::ranges::transform(rim.loop, corners.begin(),
                           [&](std::uint32_t point) { return mesh.points[point]; });
    return corners;
  };
  Opening opening{cap.face == no_face ? "" : face_names[cap.face], cap.rim.centre, cap.rim.normal,
                  cap.rim.area, corners_of(cap.rim)};
  for (const Rim& hole : cap.holes) {
    opening.holes.push_back(corners_of(hole));
    opening.hole_area += hole.area;
  }
  opening.area -= opening.hole_area;
  // Areas as seen along the normal, so that the teeth of a ragged rim do not pull at the centre.
  for (const std::uint32_t t : cap.triangles) {
    const double share = dot(area_vector(mesh, mesh.triangles[t]), opening.normal) / opening.area;
    opening.centre += (centroid(mesh, mesh.triangles[t]) - cap.rim.centre) * share;
  }
  return opening;
}

// Two lengths of wall whose points do not match would otherwise pass as two vessels.
void refuse_seams(const std::vector<Opening>& openings) {
  for (std::size_t i = 0; i < openings.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Opening& a = openings[i];
      const Opening& b = openings[j];
      if (dot(a.normal, b.normal) < -0.9 && dot(b.centre - a.centre, a.normal) > -0.01 * a.radius() &&
          norm(a.centre - b.centre) < 0.2 * a.radius()) {
        throw InputError(
            fmt::format("Two parts of the surface meet end to end at {} without sharing their points. "
                        "Join them into one surface.",
                        place(a.centre)));
      }
    }
  }
}

// Sorts by area (key 0) or a coordinate (keys 1 to 3), then each run of near ties by the next key.
// A comparison with a tolerance would not be a strict order.
void sort_from_key(std::span<std::size_t> order, const std::vector<Opening>& openings, int key) {
  const auto value = [&](std::size_t i) {
    return key == 0 ? -openings[i].area : openings[i].centre[key - 1];
  };
  const auto margin = [&](std::size_t i) {
    return key == 0 ? 1e-3 * openings[i].area : 0.05 * openings[i].radius();
  };
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return value(a) < value(b); });
  std::size_t first = 0;
  for (std::size_t i = 1; i <= order.size() && key < 3; ++i) {
    if (i == order.size() || value(order[i]) - value(order[i - 1]) > margin(order[i])) {
      sort_from_key(order.subspan(first, i - first), openings, key + 1);
      first = i;
    }
  }
}

// Numbers the openings that have no name, and those that share one, in the order in which they stand.
void name_openings(std::vector<Opening>& openings) {
  std::map<std::string, int> uses;
  for (const Opening& opening : openings) {
    ++uses[opening.name];
  }
  std::map<std::string, int> last_number;
  for (Opening& opening : openings) {
    if (opening.name.empty() || uses[opening.name] > 1) {
      const std::string stem = opening.name.empty() ? "opening" : opening.name;
      do {
        opening.name = fmt::format("{}_{}", stem, ++last_number[stem]);
      } while (uses.contains(opening.name));
    }
  }
}

}  // namespace

void keep_openings(VesselSurface& vessel, const std::vector<std::size_t>& kept) {
  std::vector<Opening> openings = std::exchange(vessel.openings, {});
  std::vector<int> final_patch(openings.size() + 1, wall_patch);
  for (const std::size_t i : kept) {
    final_patch[patch_of_opening(static_cast<int>(i))] =
        patch_of_opening(static_cast<int>(vessel.openings.size()));
    vessel.openings.push_back(std::move(openings[i]));
  }
  for (int& label : vessel.mesh.labels) {
    label = final_patch[label];
  }
}

void arrange_openings(VesselSurface& vessel) {
  keep_openings(vessel, order_openings(vessel.openings));
  name_openings(vessel.openings);
}

VesselSurface assemble(const std::vector<Shell>& shells, const std::vector<std::string>& face_names) {
  VesselSurface vessel;
  Mesh& mesh = vessel.mesh;
  std::vector<Opening> openings;
  std::vector<Vec3> repairs;
  for (const Shell& shell : shells) {
    const std::ptrdiff_t first_triangle = std::ssize(mesh.triangles);
    mesh.append(shell.mesh);
    std::fill(mesh.labels.begin() + first_triangle, mesh.labels.end(), wall_patch);
    for (const CapPatch& cap : shell.caps) {
      for (const std::uint32_t t : cap.triangles) {
        mesh.labels[first_triangle + t] = patch_of_opening(static_cast<int>(openings.size()));
      }
      openings.push_back(opening_of(cap, shell.mesh, face_names));
      if (cap.rim.roughness > 0.2) {
        vessel.rough_openings.push_back(openings.back().centre);
      }
    }
    vessel.volume += shell.volume;
    vessel.warnings.insert(vessel.warnings.end(), shell.warnings.begin(), shell.warnings.end());
    vessel.notes.insert(vessel.notes.end(), shell.notes.begin(), shell.notes.end());
    repairs.insert(repairs.end(), shell.repairs.begin(), shell.repairs.end());
  }
  if (!repairs.empty()) {
    vessel.warnings.push_back(fmt::format("Repaired {}.", counted_places("hole", repairs)));
  }
  vessel.is_terraced = std::ranges::any_of(shells, &Shell::is_terraced);
  if (vessel.is_terraced) {
    vessel.warnings.emplace_back(
        "The wall is stepped like voxels, or as rough, which spoils its shear stress. Give the image that it "
        "was made from, or smooth it.");
  }
  refuse_seams(openings);

  vessel.openings = std::move(openings);
  arrange_openings(vessel);
  return vessel;
}

std::vector<std::size_t> order_openings(const std::vector<Opening>& openings) {
  std::vector<std::size_t> order(openings.size());
  std::iota(order.begin(), order.end(), 0);
  sort_from_key(order, openings, 0);
  return order;
}

void remark_on_openings(VesselSurface& vessel) {
  constexpr const char* remedy = "Cut the vessel cleanly there, as [geometry.cuts] can.";
  std::erase_if(vessel.warnings, [&](const std::string& warning) { return warning.ends_with(remedy); });
  std::erase_if(vessel.rough_openings, [&](const Vec3& centre) {
    return std::ranges::count(vessel.openings, centre, &Opening::centre) == 0;
  });
  if (!vessel.rough_openings.empty()) {
    vessel.warnings.push_back(fmt::format("The rim is far from flat in {}. {}",
                                          counted_places("opening", vessel.rough_openings), remedy));
  }

  constexpr const char* advice = "No flow passes between them, so each needs its own inlet and outlet.";
  std::erase_if(vessel.notes, [&](const std::string& note) { return note.ends_with(advice); });
  std::vector<Vec3> places;
  for (const Mesh& piece : lumen_pieces(vessel.mesh)) {
    if (std::ranges::any_of(piece.labels, [](int patch) { return patch != wall_patch; })) {
      places.push_back(area_moments(piece).centre);
    }
  }
  if (places.size() > 1) {
    vessel.notes.push_back(fmt::format("Kept {}. {}", counted_places("separate lumen", places), advice));
  }
}

}  // namespace bruit::surface
