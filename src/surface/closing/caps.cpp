#include "surface/closing/caps.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <unordered_set>
#include <utility>

#include "core/error.hpp"
#include "surface/closing/patches.hpp"
#include "surface/connectivity.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

// Some surfaces keep the steps of the voxels they were made from. Every topmost step is flat with a sharp
// convex rim, so there a cap is known by what lies behind it.

// Of a triangle's corners behind the rim's plane, least first.
std::array<double, 3> corner_depths(const Mesh& mesh, std::size_t triangle, const Rim& rim) {
  std::array<double, 3> depths{};
  for (int corner = 0; corner < 3; ++corner) {
    depths[corner] = dot(rim.centre - mesh.points[mesh.triangles[triangle][corner]], rim.normal);
  }
  std::ranges::sort(depths);
  return depths;
}

// A voxel's size along the rim's normal, which the taller triangles span.
double step_height(const Mesh& mesh, const Rim& rim) {
  std::vector<double> heights;
  for (std::size_t t = 0; t < mesh.triangles.size(); t += 1 + mesh.triangles.size() / 500) {
    const auto [low, middle, high] = corner_depths(mesh, t, rim);
    heights.push_back(high - low);
  }
  const auto tall = heights.begin() + std::ssize(heights) * 4 / 5;
  std::nth_element(heights.begin(), tall, heights.end());
  return *tall;
}

// The cap and the wall down to the depth. It is empty if that wall spreads far, stops short, or rises in
// front of the cap.
std::vector<std::uint32_t> band_behind(const CapPatch& cap, const Mesh& mesh,
                                       const std::vector<HalfEdge>& twins, double depth, double step) {
  std::vector<std::uint32_t> band = cap.triangles;
  std::unordered_set<std::uint32_t> seen(band.begin(), band.end());
  double room = 6 * (cap.rim.perimeter + step) * (depth + step);
  flood(twins, band, [&](HalfEdge, HalfEdge to) {
    const double least = corner_depths(mesh, to / 3, cap.rim)[0];
    if (room < 0 || least >= depth || !seen.insert(to / 3).second) {
      return false;
    }
    room = least < -step ? -1 : room - norm(area_vector(mesh, mesh.triangles[to / 3]));
    return true;
  });
  // A voxel that hangs on by its edges has no wall that deep.
  const auto is_deep = [&](std::uint32_t t) { return corner_depths(mesh, t, cap.rim)[2] > 0.9 * depth; };
  return room < 0 || std::ranges::none_of(band, is_deep) ? std::vector<std::uint32_t>{} : band;
}

// A section is the shadow of the surface in front of it. Unlike a loop, that needs no walk over the edges at
// which voxels touch.
double section_behind(const std::vector<std::uint32_t>& band, const Mesh& mesh, const Rim& rim,
                      double depth) {
  double area = 0;
  for (const std::uint32_t t : band) {
    const auto [a, b, c] = corner_depths(mesh, t, rim);
    const double share = depth <= a   ? 0
                         : depth >= c ? 1
                         : depth < b  ? (depth - a) * (depth - a) / ((b - a) * (c - a))
                                      : 1 - (c - depth) * (c - depth) / ((c - a) * (c - b));
    area += share * dot(area_vector(mesh, mesh.triangles[t]), rim.normal);
  }
  return area;
}

// Whether the wall is many small triangles that face only a few ways.
bool is_on_a_lattice(const Mesh& mesh) {
  std::set<std::array<long, 3>> directions;
  Bounds bounds;
  double longest = 0;
  for (std::size_t t = 0; t < mesh.triangles.size() && directions.size() < 150; ++t) {
    if (mesh.labels[t] != no_face) {
      const Vec3 normal = facet_normal(mesh, mesh.triangles[t]) * 47;
      directions.insert({std::lround(normal.x), std::lround(normal.y), std::lround(normal.z)});
      for (HalfEdge edge = 3 * t; edge < 3 * t + 3; ++edge) {
        bounds.add(mesh.points[tail(mesh, edge)]);
        longest = std::max(longest, norm(mesh.points[head(mesh, edge)] - mesh.points[tail(mesh, edge)]));
      }
    }
  }
  return directions.size() < 150 && longest < 0.1 * norm(bounds.size());
}

// The mesh is closed and wound outwards.
// Steps have many corners at which a sharp ridge meets a sharp valley. Smooth walls and machined parts have
// few.
bool is_terraced(const Mesh& mesh, const std::vector<HalfEdge>& twins) {
  constexpr unsigned ridge = 1;
  constexpr unsigned valley = 2;
  std::vector<unsigned> creases(mesh.points.size(), 0);
  for (HalfEdge edge = 0; edge < twins.size(); ++edge) {
    if (!is_paired(twins[edge])) {
      continue;
    }
    const Vec3 one = facet_normal(mesh, mesh.triangles[edge / 3]);
    const Vec3 other = facet_normal(mesh, mesh.triangles[twins[edge] / 3]);
    const double turn = dot(cross(one, other), mesh.points[head(mesh, edge)] - mesh.points[tail(mesh, edge)]);
    // Open ends may have teeth.
    const bool on_wall = mesh.labels[edge / 3] != no_face && mesh.labels[twins[edge] / 3] != no_face;
    if (on_wall && turn != 0 && dot(one, other) < 0.9) {
      creases[tail(mesh, edge)] |= turn > 0 ? ridge : valley;
    }
  }
  const auto corners = std::ranges::count(creases, ridge | valley);
  // A vessel that runs along the voxels has fewer.
  return (corners >= 50 && corners > std::ssize(creases) / 30) || (corners >= 12 && is_on_a_lattice(mesh));
}

// Whether the vessel keeps about the same section for some steps behind a flat patch.
bool has_tube_behind(const CapPatch& cap, const Mesh& mesh, const std::vector<HalfEdge>& twins) {
  const Rim& rim = cap.rim;
  const double step = step_height(mesh, rim);
  double reach = 0;
  for (const std::uint32_t point : rim.loop) {
    reach = std::max(reach, norm(mesh.points[point] - rim.centre));
  }
  // A strip along a thin vessel hardly widens, but the vessel soon ends beneath it.
  const double depth = std::max(3.5 * step, 2 * (reach - std::sqrt(rim.area / std::numbers::pi)));
  const std::vector<std::uint32_t> band = band_behind(cap, mesh, twins, depth, step);
  // Marching cubes bevels the first half of a step.
  const double first = section_behind(band, mesh, rim, step / 2);
  if (rim.area < 0.25 * first || rim.area < 0.6 * step * step) {
    return false;
  }
  return std::ranges::all_of(std::array{0.43, 0.71, 1.0}, [&](double share) {
    const double section = section_behind(band, mesh, rim, share * depth);
    return section > 0.4 * first && section < 1.55 * first;
  });
}

// From weakest to strongest.
enum class Evidence { shape, label, name, open_end };

struct Candidate {
  CapPatch cap;
  Evidence evidence = Evidence::shape;
};

bool is_flat_and_convex(const CapPatch& cap) {
  return cap.moments.flatness() > 0.9 && cap.rim.concave < 0.05 && cap.rim.blunt < 0.25;
}

bool looks_like_a_cap(const CapPatch& cap, double surface_area) {
  return is_flat_and_convex(cap) && ends_a_tube(cap.rim, surface_area);
}

// A name excuses a dome, a blunt rim or a jet flush with a plane wall, but not a piece of tube,
// nor a few triangles that got the label by mistake.
bool can_be_a_cap(const CapPatch& cap, double face_area) {
  return cap.moments.flatness() > (cap.rim.lean < 0.8 ? 0.7 : 0.999) && cap.rim.area > 0.1 * face_area;
}

// Every side of a duct is flat with a sharp rim, but two openings never share an edge. Of two that do, the
// end is the one that the wall meets more squarely, or else the one with the shorter rim.
bool beats(const Candidate& a, const Candidate& b) {
  if (a.evidence != b.evidence) {
    return a.evidence > b.evidence;
  }
  const double squarer = std::max(b.cap.rim.lean, 0.0) - std::max(a.cap.rim.lean, 0.0);
  return std::abs(squarer) > 0.25 ? squarer > 0 : a.cap.rim.perimeter < 0.98 * b.cap.rim.perimeter;
}

std::set<std::pair<int, int>> neighbours(const std::vector<Candidate>& candidates,
                                         const std::vector<HalfEdge>& twins) {
  std::vector<int> owner(twins.size() / 3, -1);
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    for (const std::uint32_t t : candidates[c].cap.triangles) {
      owner[t] = static_cast<int>(c);
    }
  }
  std::set<std::pair<int, int>> pairs;
  for (HalfEdge edge = 0; edge < twins.size(); ++edge) {
    const int a = owner[edge / 3];
    const int b = is_paired(twins[edge]) ? owner[twins[edge] / 3] : -1;
    if (a >= 0 && b >= 0 && a != b) {
      pairs.emplace(a, b);
    }
  }
  return pairs;
}

std::vector<CapPatch> winners(std::vector<Candidate> candidates, const std::vector<HalfEdge>& twins) {
  const std::set<std::pair<int, int>> pairs = neighbours(candidates, twins);

  // Neighbours that are alike, such as a square duct's sides or all of a cube's, are wall and beat nothing.
  std::vector<bool> alike(candidates.size(), false);
  for (const auto& [a, b] : pairs) {
    const Candidate& one = candidates[a];
    const Candidate& other = candidates[b];
    if (one.evidence == Evidence::open_end && one.cap.rim.perimeter > 2.5 * other.cap.rim.perimeter) {
      throw InputError(fmt::format(
          "The gap at {} may be a missing side of a duct rather than its end. Close it, as a face "
          "named inlet or outlet if it is an opening.",
          place(one.cap.rim.centre)));
    }
    alike[a] = alike[a] || (!beats(one, other) && !beats(other, one));
  }
  std::vector<bool> beaten = alike;
  for (const auto& [a, b] : pairs) {
    beaten[b] = beaten[b] || (!alike[a] && beats(candidates[a], candidates[b]));
  }

  std::vector<CapPatch> caps;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    if (!beaten[c] || candidates[c].evidence >= Evidence::name) {
      caps.push_back(std::move(candidates[c].cap));
    }
  }
  return caps;
}

// A label that strays by a few triangles still names the cap that holds most of it.
int face_mostly_in(const CapPatch& cap, const Mesh& mesh, const std::map<int, double>& face_areas) {
  std::map<int, double> areas;
  for (const std::uint32_t t : cap.triangles) {
    areas[mesh.labels[t]] += norm(area_vector(mesh, mesh.triangles[t]));
  }
  for (const auto& [face, area] : areas) {
    if (area > 0.6 * cap.moments.area && area > 0.6 * face_areas.at(face)) {
      return face;
    }
  }
  return no_face;
}

}  // namespace

Hint hint_of(std::string face_name) {
  for (char& letter : face_name) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  const auto has = [&](const char* word) { return face_name.find(word) != std::string::npos; };
  if (has("wall")) {
    return Hint::wall;
  }
  const bool cap =
      face_name.starts_with("cap") || has("inlet") || has("outlet") || has("inflow") || has("outflow");
  return cap ? Hint::cap : Hint::none;
}

void find_caps(Shell& shell, const std::vector<std::string>& face_names) {
  const Mesh& mesh = shell.mesh;
  Patches patches(mesh);
  std::vector<Candidate> candidates;
  std::vector<bool> taken(mesh.triangles.size(), false);
  const auto offer = [&](CapPatch& cap, Evidence evidence) {
    for (const std::uint32_t t : cap.triangles) {
      taken[t] = true;
    }
    candidates.push_back({std::move(cap), evidence});
  };

  std::map<int, double> face_areas;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    face_areas[mesh.labels[t]] += norm(area_vector(mesh, mesh.triangles[t]));
  }

  for (CapPatch& cap : std::exchange(shell.caps, {})) {
    offer(cap, Evidence::open_end);
  }
  for (CapPatch& cap : patches.labelled()) {
    if (hint_of(face_names[cap.face]) == Hint::cap && can_be_a_cap(cap, face_areas[cap.face])) {
      offer(cap, Evidence::name);
    } else if (looks_like_a_cap(cap, shell.moments.area)) {
      offer(cap, hint_of(face_names[cap.face]) == Hint::wall ? Evidence::shape : Evidence::label);
    }
  }

  shell.is_terraced = is_terraced(mesh, patches.twins());
  // 28 degrees, or 14 where the bevels of steps are as shallow as that.
  for (CapPatch& cap : patches.flat(taken, shell.is_terraced ? 0.97 : 0.88)) {
    if (shell.is_terraced ? is_flat_and_convex(cap) && has_tube_behind(cap, mesh, patches.twins())
                          : looks_like_a_cap(cap, shell.moments.area)) {
      if (shell.is_terraced) {
        cap = patches.with_bevel(std::move(cap), taken);
      }
      cap.face = face_mostly_in(cap, mesh, face_areas);
      offer(cap, Evidence::shape);
    }
  }

  std::vector<std::string> closed;
  for (CapPatch& cap : winners(std::move(candidates), patches.twins())) {
    // A face of its own that is called a wall is the way to ask for a flat blind end.
    if (cap.face != no_face && hint_of(face_names[cap.face]) == Hint::wall) {
      closed.push_back(fmt::format("'{}' at {}", face_names[cap.face], place(cap.moments.centre)));
    } else {
      shell.caps.push_back(std::move(cap));
    }
  }
  if (!closed.empty()) {
    shell.notes.push_back(fmt::format(
        "A face that is named as a wall stays closed, though shaped like a cap: {}.", short_list(closed)));
  }
}

}  // namespace bruit::surface
