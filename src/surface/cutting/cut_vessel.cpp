#include "surface/cutting/cut_vessel.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "geometry/cap.hpp"
#include "geometry/facets.hpp"
#include "geometry/triangle_tree.hpp"
#include "surface/closing/assemble.hpp"
#include "surface/closing/lumens.hpp"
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

// The outer loop, and then those of its holes.
std::vector<Loop> find_section(const VesselSurface& vessel, const PlaneCut& cut) {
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
  if (loop == nullptr && geometry::TriangleTree(vessel.mesh).winding(cut.at) <= 0) {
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
  std::vector<Loop> section = holes_in(loop->section, loops, true);
  if (section.size() < holes_in(loop->section, loops, false).size()) {
    throw CutError(cut,
                   "the section there meets an obstacle that touches the wall; move the cut clear of that");
  }
  if (std::ranges::any_of(section, [&](const Loop& hole) {
        return geometry::Cap(geometry::section_within(hole.section.rim, -hole.plane.normal)).covers(cut.at);
      })) {
    throw CutError(
        cut,
        "the point is in a hole of the section there; if that is an obstacle, move the point beside it, and "
        "if it is the bore of a wall with thickness, give the bore's own surface");
  }
  section.insert(section.begin(), *loop);
  return section;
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

void choose_pieces(std::vector<KeptPiece>& pieces, const std::vector<Joint>& joints) {
  DisjointSets lumens(pieces.size());
  for (const Joint& joint : joints) {
    lumens.join(joint.behind, joint.in_front);
  }
  std::map<std::size_t, std::vector<Joint>> joints_of_lumen;
  for (const Joint& joint : joints) {
    joints_of_lumen[lumens.root(joint.behind)].push_back(joint);
  }
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    pieces[p].kept = !joints_of_lumen.contains(lumens.root(p));
  }
  for (const auto& [lumen, its_joints] : joints_of_lumen) {
    pieces[piece_between(its_joints, pieces)].kept = true;
  }
}

}  // namespace

VesselSurface cut_vessel(VesselSurface vessel, const std::vector<PlaneCut>& cuts) {
  const int first_new_patch = patch_of_opening(static_cast<int>(vessel.openings.size()));
  std::vector<Joint> joints;
  for (const PlaneCut& cut : cuts) {
    const std::vector<Loop> section = find_section(vessel, cut);
    const int patch = patch_of_opening(static_cast<int>(vessel.openings.size()));
    Opening opening = section[0].section;
    for (const Loop& loop : section) {
      split(vessel.mesh, loop, patch, patch + 1);
      if (loop.section.area < 0) {
        opening.add_hole(loop.section);
      }
    }
    opening.name = cut.name;
    vessel.openings.push_back(opening);
    vessel.openings.push_back(opening.reversed());
    joints.push_back({&cut});
  }

  std::vector<KeptPiece> pieces;
  for (Mesh& mesh : lumen_pieces(std::exchange(vessel.mesh, {}))) {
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
  choose_pieces(pieces, joints);
  std::vector<Mesh> kept;
  for (KeptPiece& piece : pieces) {
    if (piece.kept) {
      kept.push_back(std::move(piece.mesh));
    }
  }
  keep_pieces(vessel, kept);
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
