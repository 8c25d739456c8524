#include "surface/cutting/cut_vessel.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <utility>

#include "geometry/cap.hpp"
#include "geometry/facets.hpp"
#include "surface/closing/assemble.hpp"
#include "surface/connectivity.hpp"
#include "surface/cutting/cross_sections.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

struct KeptPiece {
  Mesh mesh;
  double volume = 0;  // negative for an obstacle
  int openings = 0;   // that it had before
  bool kept = false;
};

// The pieces that a cut's two caps close.
struct Joint {
  const PlaneCut* cut = nullptr;
  std::size_t behind = 0;
  std::size_t in_front = 0;

  bool may_keep(std::size_t piece) const { return piece == behind || (piece == in_front && !cut->normal); }
};

// Whether the point is inside a closed mesh that is wound outwards. The triangles' solid angles add up to a
// sphere's from inside, and to nothing from outside.
bool encloses(const Mesh& mesh, const Vec3& point) {
  double angle = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 a = mesh.points[triangle[0]] - point;
    const Vec3 b = mesh.points[triangle[1]] - point;
    const Vec3 c = mesh.points[triangle[2]] - point;
    const Vec3 size{norm(a), norm(b), norm(c)};
    angle += 2 * std::atan2(dot(a, cross(b, c)),
                            size.x * size.y * size.z + dot(size, {dot(b, c), dot(c, a), dot(a, b)}));
  }
  return angle > 2 * std::numbers::pi;
}

// The loop around the point, or else one that it only just misses.
const Loop* loop_at(const std::vector<Loop>& loops, const Vec3& point) {
  for (const double margin : {0.0, 0.02, 0.1, 0.5}) {
    for (const Loop& loop : loops) {
      if (loop.section.area > 0 &&
          geometry::Cap(loop.section).covers(point, margin * loop.section.radius())) {
        return &loop;
      }
    }
  }
  return nullptr;
}

Loop find_section(const VesselSurface& vessel, const PlaneCut& cut) {
  const CrossSections cross_sections(vessel.mesh);
  std::optional<Vec3> normal = cut.normal;
  if (!normal) {
    if (const std::optional<Loop> smallest =
            cross_sections.smallest_through(cross_sections.middle_beside(cut.at))) {
      normal = smallest->plane.normal;
    }
  }
  const std::vector<Loop> loops =
      normal ? cross_sections.loops().all({cut.at, unit(*normal)}) : std::vector<Loop>{};
  const Loop* loop = loop_at(loops, cut.at);
  if (loop == nullptr && !encloses(vessel.mesh, cut.at)) {
    const auto wall = cross_sections.nearest_boundary(cut.at);
    throw CutError(cut,
                   fmt::format("the point is outside the vessel, {:.4g} from its wall at {}; check that it "
                               "is in geometry.unit and in the file's own frame",
                               wall.distance, place(wall.point)));
  }
  if (loop == nullptr || cross_sections.meets_a_cap(*loop)) {
    throw CutError(cut,
                   "the section there runs into an opening or another cut; move it further along the vessel, "
                   "or turn its normal along the vessel");
  }
  if (is_pierced(*loop, loops)) {
    throw CutError(cut,
                   "the section there has a hole in it, such as an obstacle; move the cut clear of that");
  }
  return *loop;
}

// Of the two sides of cuts that say nothing else, the smaller is cut off.
std::size_t larger_side(const Joint& joint, const std::vector<KeptPiece>& pieces) {
  const auto [smaller, larger] =
      std::minmax({joint.behind, joint.in_front},
                  [&](std::size_t a, std::size_t b) { return pieces[a].volume < pieces[b].volume; });
  const bool close = pieces[smaller].volume > 0.8 * pieces[larger].volume;
  if (close && pieces[smaller].openings > 0 && pieces[larger].openings == 0) {
    return smaller;
  }
  if (pieces[smaller].openings > pieces[larger].openings ||
      (close && pieces[smaller].openings == pieces[larger].openings)) {
    throw CutError(*joint.cut,
                   "either side of this cut could be the vessel; add normal = [x, y, z], pointing at the "
                   "side to cut off");
  }
  return larger;
}

// Of the pieces of one lumen, the one that has all its cuts as openings.
std::size_t piece_between(const std::vector<Joint>& joints, const std::vector<KeptPiece>& pieces) {
  std::map<std::size_t, std::size_t> votes;
  for (const Joint& joint : joints) {
    if (joint.behind == joint.in_front) {
      throw CutError(*joint.cut,
                     "this cuts nothing off, because the vessel joins its two sides by another way; cut that "
                     "way too");
    }
    ++votes[joint.behind];
    ++votes[joint.in_front];
  }
  const auto suits_all = [&](std::size_t piece) {
    return std::ranges::all_of(joints, [&](const Joint& joint) { return joint.may_keep(piece); });
  };
  if (suits_all(joints[0].behind) && suits_all(joints[0].in_front)) {
    return larger_side(joints[0], pieces);
  }
  for (const std::size_t piece : {joints[0].behind, joints[0].in_front}) {
    if (suits_all(piece)) {
      return piece;
    }
  }
  const std::size_t likeliest = std::ranges::max_element(votes, {}, [&](const auto& vote) {
                                  return std::pair(vote.second, pieces[vote.first].volume);
                                })->first;
  const Joint& odd = *std::ranges::find_if(joints, [&](const Joint& j) { return !j.may_keep(likeliest); });
  throw CutError(*odd.cut,
                 odd.in_front == likeliest
                     ? "the normal points at the other cuts; reverse it, to point at what is cut off"
                     : "this lies in a part that another cut removes; take one of the two away");
}

// Returns the places of the lumens that no flow could pass through.
std::vector<Vec3> choose_pieces(std::vector<KeptPiece>& pieces, const std::vector<Joint>& joints) {
  DisjointSets lumens(pieces.size());
  for (const Joint& joint : joints) {
    lumens.join(joint.behind, joint.in_front);
  }
  std::map<std::size_t, std::vector<Joint>> joints_of_lumen;
  for (const Joint& joint : joints) {
    joints_of_lumen[lumens.root(joint.behind)].push_back(joint);
  }
  for (const auto& [lumen, its_joints] : joints_of_lumen) {
    pieces[piece_between(its_joints, pieces)].kept = true;
  }

  const bool unopened =
      joints.empty() && std::ranges::max_element(pieces, {}, &KeptPiece::volume)->openings < 2;
  std::vector<Vec3> idle;
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    if (pieces[p].volume > 0 && !joints_of_lumen.contains(lumens.root(p))) {
      pieces[p].kept = unopened || pieces[p].openings >= 2;
      if (!pieces[p].kept) {
        idle.push_back(area_moments(pieces[p].mesh).centre);
      }
    }
  }
  for (KeptPiece& obstacle : pieces) {
    obstacle.kept = obstacle.kept ||
                    (obstacle.volume < 0 && std::ranges::any_of(pieces, [&](const KeptPiece& host) {
                       return host.kept && host.volume > 0 && encloses(host.mesh, obstacle.mesh.points[0]);
                     }));
  }
  return idle;
}

// Forgets the openings whose caps are gone.
void keep_used_openings(VesselSurface& vessel) {
  const std::set<int> used(vessel.mesh.labels.begin(), vessel.mesh.labels.end());
  std::vector<std::size_t> kept;
  for (int k = 0; k < std::ssize(vessel.openings); ++k) {
    if (used.contains(patch_of_opening(k))) {
      kept.push_back(k);
    }
  }
  keep_openings(vessel, kept);
}

}  // namespace

VesselSurface cut_vessel(VesselSurface vessel, const std::vector<PlaneCut>& cuts) {
  const int first_new_patch = patch_of_opening(static_cast<int>(vessel.openings.size()));
  std::vector<Joint> joints;
  for (const PlaneCut& cut : cuts) {
    const Loop loop = find_section(vessel, cut);
    const int patch = patch_of_opening(static_cast<int>(vessel.openings.size()));
    split(vessel.mesh, loop, patch, patch + 1);
    Opening opening = loop.section;
    opening.name = cut.name;
    vessel.openings.push_back(opening);
    vessel.openings.push_back(opening.reversed());
    joints.push_back({&cut});
  }

  std::vector<KeptPiece> pieces;
  for (Mesh& mesh : pieces_of(std::exchange(vessel.mesh, {}))) {
    int openings = 0;
    for (const int patch : std::set<int>(mesh.labels.begin(), mesh.labels.end())) {
      if (const int side = patch - first_new_patch; side >= 0) {
        (side % 2 == 0 ? joints[side / 2].behind : joints[side / 2].in_front) = pieces.size();
      } else if (patch != wall_patch) {
        ++openings;
      }
    }
    const double volume = signed_volume(mesh);
    pieces.push_back({std::move(mesh), volume, openings});
  }
  if (const std::vector<Vec3> idle = choose_pieces(pieces, joints); !idle.empty()) {
    vessel.notes.push_back(fmt::format("Dropped {}, with no way for a flow to pass through.",
                                       counted_places("separate piece", idle)));
  }

  vessel.volume = 0;
  for (const KeptPiece& piece : pieces) {
    if (piece.kept) {
      vessel.mesh.append(piece.mesh);
      vessel.volume += piece.volume;
    }
  }
  keep_used_openings(vessel);
  for (const PlaneCut& cut : cuts) {
    if (std::ranges::count(vessel.openings, cut.name, &Opening::name) > 1) {
      throw CutError(cut, "an opening that remains already has this name; give the cut another");
    }
  }
  arrange_openings(vessel);
  remark_on_openings(vessel);
  return vessel;
}

}  // namespace bruit::surface
