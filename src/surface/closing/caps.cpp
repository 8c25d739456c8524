#include "surface/closing/caps.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "surface/closing/patches.hpp"
#include "surface/closing/terraces.hpp"
#include "surface/connectivity.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

// From weakest to strongest.
enum class Evidence { shape, label, name, open_end };

struct Candidate {
  CapPatch cap;
  Evidence evidence = Evidence::shape;
};

// The wall goes back from each hole, as a catheter does. At a sudden expansion it comes forward.
bool has_convex_holes(const CapPatch& cap) {
  return std::ranges::all_of(cap.holes, [](const Rim& hole) { return hole.concave > 0.9; });
}

bool is_flat_and_convex(const CapPatch& cap) {
  return cap.moments.flatness() > 0.9 && cap.rim.concave < 0.05 && cap.rim.blunt < 0.25 &&
         has_convex_holes(cap);
}

// Nothing in a body is exactly flat, so such a patch closes a clip, however bluntly the wall meets it.
bool closes_a_clip(const CapPatch& cap) {
  return cap.moments.flatness() > 0.9999 && cap.holes.empty() && was_cut(cap.rim) && cap.rim.concave < 0.05 &&
         cap.rim.level < 0.1 && cap.rim.lean > -0.8;
}

bool looks_like_a_cap(const CapPatch& cap, double surface_area) {
  return (is_flat_and_convex(cap) && ends_a_tube(cap.rim, surface_area)) || closes_a_clip(cap);
}

// A name excuses a dome, a blunt rim or a jet flush with a plane wall, but not a piece of tube,
// nor a few triangles that got the label by mistake.
bool can_be_a_cap(const CapPatch& cap, double face_area) {
  return cap.moments.flatness() > (cap.rim.lean < 0.8 ? 0.7 : 0.999) && cap.rim.area > 0.1 * face_area &&
         has_convex_holes(cap);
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

std::vector<Candidate> winners(std::vector<Candidate> candidates, const std::vector<HalfEdge>& twins) {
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

  std::vector<Candidate> caps;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    if (!beaten[c] || candidates[c].evidence >= Evidence::name) {
      caps.push_back(std::move(candidates[c]));
    }
  }
  return caps;
}

// The recess behind a nozzle is a ring too, but its core leads on to the rest of the wall.
void drop_recesses(std::vector<Candidate>& candidates, const Mesh& mesh) {
  std::vector<CapPatch> caps(candidates.size());
  std::ranges::transform(candidates, caps.begin(), &Candidate::cap);
  const std::vector<bool> is_cap = cap_marks(mesh, caps);
  DisjointSets walls(mesh.points.size());
  for (HalfEdge edge = 0; edge < 3 * is_cap.size(); ++edge) {
    if (!is_cap[edge / 3]) {
      walls.join(tail(mesh, edge), head(mesh, edge));
    }
  }
  std::set<std::uint32_t> outer;
  for (const CapPatch& cap : caps) {
    outer.insert(walls.root(cap.rim.loop[0]));
  }
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return candidate.evidence < Evidence::name &&
           std::ranges::any_of(candidate.cap.holes,
                               [&](const Rim& hole) { return outer.contains(walls.root(hole.loop[0])); });
  });
}

// Flat pieces that lie side by side in one plane are one cap, named by the face that is most at home there.
// One that is not named as a cap may be the wall of a step, so it joins only to make a round end.
std::vector<CapPatch> join_split_caps(std::vector<CapPatch> pieces, Patches& patches, const Faces& faces,
                                      const std::map<int, double>& face_areas) {
  std::vector<Candidate> all;
  all.reserve(pieces.size());
  for (CapPatch& piece : pieces) {
    all.push_back({std::move(piece), Evidence::label});
  }
  const auto hint = [&](std::size_t k) { return faces[all[k].cap.face].hint; };
  const auto may_join = [&](std::size_t k) {
    return all[k].cap.moments.flatness() > 0.9 &&
           (hint(k) == Hint::cap || (hint(k) == Hint::none && all[k].cap.holes.empty()));
  };
  DisjointSets groups(all.size());
  for (const auto& [a, b] : neighbours(all, patches.twins())) {
    if (may_join(a) && may_join(b) && dot(all[a].cap.rim.normal, all[b].cap.rim.normal) > 0.97) {
      groups.join(a, b);
    }
  }
  std::map<std::uint32_t, std::vector<std::size_t>> members;
  for (std::size_t k = 0; k < all.size(); ++k) {
    members[groups.root(k)].push_back(k);
  }
  pieces.clear();
  for (const auto& [root, group] : members) {
    std::vector<std::uint32_t> triangles;
    for (const std::size_t k : group) {
      triangles.insert(triangles.end(), all[k].cap.triangles.begin(), all[k].cap.triangles.end());
    }
    std::optional<CapPatch> whole = group.size() > 1 ? patches.outline(std::move(triangles)) : std::nullopt;
    const bool are_named = std::ranges::all_of(group, [&](std::size_t k) { return hint(k) == Hint::cap; });
    if (whole && (are_named || (was_cut(whole->rim) && whole->rim.level < 0.1))) {
      const auto rank = [&](std::size_t k) {
        const CapPatch& piece = all[k].cap;
        return std::tuple(hint(k), piece.moments.area > 0.6 * face_areas.at(piece.face), piece.moments.area);
      };
      whole->face = all[std::ranges::max(group, {}, rank)].cap.face;
      pieces.push_back(std::move(*whole));
      continue;
    }
    for (const std::size_t k : group) {
      pieces.push_back(std::move(all[k].cap));
    }
  }
  return pieces;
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

Shell with_caps(Shell shell, const Faces& faces) {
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
  for (CapPatch& cap : join_split_caps(patches.labelled(), patches, faces, face_areas)) {
    if (faces[cap.face].hint == Hint::cap && can_be_a_cap(cap, face_areas[cap.face])) {
      offer(cap, Evidence::name);
    } else if (looks_like_a_cap(cap, shell.moments.area)) {
      offer(cap, faces[cap.face].hint == Hint::wall ? Evidence::shape : Evidence::label);
    }
  }

  shell.is_terraced = is_terraced(mesh, patches.twins());
  const auto offer_flat = [&](CapPatch& cap) {
    if (!std::ranges::all_of(cap.triangles,
                             [&](std::uint32_t t) { return faces[mesh.labels[t]].is_typed_wall; })) {
      cap.face = face_mostly_in(cap, mesh, face_areas);
      offer(cap, Evidence::shape);
    }
  };
  // 28 degrees, or 14 where the bevels of steps are as shallow as that.
  for (CapPatch& cap : patches.flat(taken, shell.is_terraced ? 0.97 : 0.88)) {
    if (shell.is_terraced
            ? cap.holes.empty() && is_flat_and_convex(cap) && has_tube_behind(cap, mesh, patches.twins())
            : looks_like_a_cap(cap, shell.moments.area)) {
      if (shell.is_terraced) {
        cap = patches.with_bevel(std::move(cap), taken);
      }
      offer_flat(cap);
    }
  }
  // Those patches spread over a blunt rim.
  for (CapPatch& cap : patches.flat(taken, 0.9999)) {
    if (!shell.is_terraced && closes_a_clip(cap)) {
      offer_flat(cap);
    }
  }

  std::vector<std::string> closed;
  candidates = winners(std::move(candidates), patches.twins());
  drop_recesses(candidates, mesh);
  for (auto& [cap, evidence] : candidates) {
    // A face of its own that is called a wall is the way to ask for a flat blind end.
    if (cap.face != no_face && faces[cap.face].hint == Hint::wall) {
      closed.push_back(fmt::format("'{}' at {}", faces[cap.face].name, place(cap.moments.centre)));
    } else {
      shell.caps.push_back(std::move(cap));
    }
  }
  if (!closed.empty()) {
    shell.notes.push_back(fmt::format(
        "A face that is marked as a wall stays closed, though shaped like a cap: {}.", short_list(closed)));
  }
  return shell;
}

}  // namespace bruit::surface
