#include "geometry/closing/caps.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "geometry/closing/patches.hpp"
#include "geometry/closing/places.hpp"
#include "geometry/closing/terraces.hpp"

namespace bruit::geometry::closing {
namespace {

// From weakest to strongest.
enum class Evidence { shape, label, name, open_end };

struct Candidate {
  Cap cap;
  Evidence evidence = Evidence::shape;
};

bool is_flat_and_convex(const Cap& cap) {
  return cap.extent.flatness() > 0.9 && cap.rim.concave < 0.05 && cap.rim.blunt < 0.25;
}

bool looks_like_a_cap(const Cap& cap, double surface_area) {
  return is_flat_and_convex(cap) && ends_a_tube(cap.rim, surface_area);
}

// A name excuses a dome, a blunt rim or a jet flush with a plane wall, but not a piece of tube,
// nor a few triangles that got the label by mistake.
bool can_be_a_cap(const Cap& cap, double face_area) {
  return cap.extent.flatness() > (cap.rim.lean < 0.8 ? 0.7 : 0.999) && cap.rim.area > 0.1 * face_area;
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

std::vector<Cap> winners(std::vector<Candidate> candidates, const std::vector<HalfEdge>& twins) {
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

  std::vector<Cap> caps;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    if (!beaten[c] || candidates[c].evidence >= Evidence::name) {
      caps.push_back(std::move(candidates[c].cap));
    }
  }
  return caps;
}

// A label that strays by a few triangles still names the cap that holds most of it.
int face_mostly_in(const Cap& cap, const Mesh& mesh, const std::map<int, double>& face_areas) {
  std::map<int, double> areas;
  for (const std::uint32_t t : cap.triangles) {
    areas[mesh.labels[t]] += norm(area_vector(mesh, mesh.triangles[t]));
  }
  for (const auto& [face, area] : areas) {
    if (area > 0.6 * cap.extent.area && area > 0.6 * face_areas.at(face)) {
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
  const auto offer = [&](Cap& cap, Evidence evidence) {
    for (const std::uint32_t t : cap.triangles) {
      taken[t] = true;
    }
    candidates.push_back({std::move(cap), evidence});
  };

  std::map<int, double> face_areas;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    face_areas[mesh.labels[t]] += norm(area_vector(mesh, mesh.triangles[t]));
  }

  for (Cap& cap : std::exchange(shell.caps, {})) {
    offer(cap, Evidence::open_end);
  }
  for (Cap& cap : patches.labelled()) {
    if (hint_of(face_names[cap.face]) == Hint::cap && can_be_a_cap(cap, face_areas[cap.face])) {
      offer(cap, Evidence::name);
    } else if (looks_like_a_cap(cap, shell.extent.area)) {
      offer(cap, hint_of(face_names[cap.face]) == Hint::wall ? Evidence::shape : Evidence::label);
    }
  }

  shell.is_terraced = is_terraced(mesh, patches.twins());
  // 28 degrees, or 14 where the bevels of steps are as shallow as that.
  for (Cap& cap : patches.flat(taken, shell.is_terraced ? 0.97 : 0.88)) {
    if (shell.is_terraced ? is_flat_and_convex(cap) && has_tube_behind(cap, mesh, patches.twins())
                          : looks_like_a_cap(cap, shell.extent.area)) {
      if (shell.is_terraced) {
        cap = patches.with_bevel(std::move(cap), taken);
      }
      cap.face = face_mostly_in(cap, mesh, face_areas);
      offer(cap, Evidence::shape);
    }
  }

  for (Cap& cap : winners(std::move(candidates), patches.twins())) {
    // A face of its own that is called a wall is the way to ask for a flat blind end.
    if (cap.face != no_face && hint_of(face_names[cap.face]) == Hint::wall) {
      shell.warnings.push_back(
          fmt::format("Face '{}' at {} is shaped like a cap, but stays closed because it is named as a wall.",
                      face_names[cap.face], place(cap.extent.centre)));
    } else {
      shell.caps.push_back(std::move(cap));
    }
  }
}

}  // namespace bruit::geometry::closing
