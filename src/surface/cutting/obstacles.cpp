#include "surface/cutting/obstacles.hpp"

#include <algorithm>

#include "geometry/cap.hpp"
#include "geometry/facets.hpp"
#include "geometry/wall/wetted.hpp"
#include "surface/cutting/loops.hpp"

namespace bruit::surface {
namespace {

// The obstacle gets a cap of its own in the opening's patch. Wound inwards, it cancels that part of the
// opening's.
void end_at_opening(Mesh& obstacles, Opening& opening, int patch) {
  constexpr int cut_off = -1;
  const double raggedness = geometry::Cap(opening).raggedness();
  const double depth = raggedness + 0.02 * opening.radius();
  const Plane plane = {opening.centre - opening.normal * depth, opening.normal};
  for (Loop& hole : holes_in(opening, LoopFinder(obstacles).all(plane), true)) {
    const std::size_t first = obstacles.points.size();
    split(obstacles, hole, patch, cut_off);
    const auto move_out = [&](Vec3& point) { point += opening.normal * (depth + raggedness); };
    std::for_each(obstacles.points.data() + first, obstacles.points.data() + obstacles.points.size(),
                  move_out);
    hole.section.for_each_point(move_out);
    opening.add_hole(hole.section);
  }
  for (const Mesh& piece : pieces_of(std::exchange(obstacles, {}))) {
    if (std::ranges::count(piece.labels, cut_off) == 0 || std::ranges::count(piece.labels, patch) > 0) {
      obstacles.append(piece);
    }
  }
  std::ranges::replace(obstacles.labels, cut_off, wall_patch);
}

}  // namespace

void fit_obstacles(VesselSurface& vessel) {
  Mesh lumens;
  Mesh obstacles;
  for (const Mesh& piece : pieces_of(vessel.mesh)) {
    (signed_volume(piece) > 0 ? lumens : obstacles).append(piece);
  }
  if (obstacles.triangles.empty()) {
    return;
  }
  for (int k = 0; k < std::ssize(vessel.openings); ++k) {
    if (std::ranges::count(obstacles.labels, patch_of_opening(k)) == 0) {
      end_at_opening(obstacles, vessel.openings[k], patch_of_opening(k));
    }
  }
  vessel.mesh = std::move(lumens);
  vessel.mesh.append(obstacles);
  vessel.wetted = geometry::wetted(vessel.mesh);
  vessel.volume = signed_volume(vessel.wetted);
}

}  // namespace bruit::surface
