#include "surface/cutting/obstacles.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "geometry/cap.hpp"
#include "geometry/facets.hpp"
#include "geometry/wall/wetted.hpp"
#include "surface/cutting/loops.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

// An obstacle that crosses the rim makes no hole, but it covers a part of the opening all the same. That is
// measured on a grid of points, since such sections may overlap each other, or be rings.
void take_out_what_is_covered(Opening& opening, const std::vector<Loop>& loops) {
  const geometry::Cap cap(opening);
  if (std::ranges::none_of(loops, [&](const Loop& loop) {
        return std::ranges::any_of(loop.section.rim, [&](const Vec3& point) { return cap.covers(point); });
      })) {
    return;
  }
  std::vector<std::pair<geometry::Cap, int>> sections;
  for (const Loop& loop : loops) {
    Opening figure = loop.section;
    figure.area = std::abs(figure.area);
    sections.emplace_back(geometry::Cap(figure), loop.section.area < 0 ? 1 : -1);
  }
  double reach = 0;
  for (const Vec3& point : opening.rim) {
    reach = std::max(reach, norm(point - opening.centre));
  }
  constexpr int rows = 150;  // on each side of the centre
  const Vec3 across = perpendicular(opening.normal) * (reach / rows);
  const Vec3 up = cross(opening.normal, across);
  int points = 0;
  int covered = 0;
  for (int row = -rows; row < rows; ++row) {
    for (int column = -rows; column < rows; ++column) {
      const Vec3 point = opening.centre + across * (column + 0.5) + up * (row + 0.5);
      if (cap.covers(point)) {
        int depth = 0;
        for (const auto& [section, sign] : sections) {
          depth += section.covers(point) ? sign : 0;
        }
        ++points;
        covered += depth > 0 ? 1 : 0;
      }
    }
  }
  if (covered == points) {
    throw InputError(
        fmt::format("Obstacles cover all of the opening at {}. Move them, or cut the vessel elsewhere.",
                    place(opening.centre)));
  }
  const double area = opening.area * covered / points;
  opening.area -= area;
  opening.hole_area += area;
}

// The obstacle gets a cap of its own in the opening's patch. Wound inwards, it cancels that part of the
// opening's.
void end_at_opening(Mesh& obstacles, Opening& opening, int patch) {
  constexpr int cut_off = -1;
  const double raggedness = geometry::Cap(opening).raggedness();
  const double depth = raggedness + 0.02 * opening.radius();
  const Plane plane = {opening.centre - opening.normal * depth, opening.normal};
  const std::vector<Loop> loops = LoopFinder(obstacles).all(plane);
  for (Loop& hole : holes_in(opening, loops, true)) {
    const std::size_t first = obstacles.points.size();
    split(obstacles, hole, patch, cut_off);
    const auto move_out = [&](Vec3& point) { point += opening.normal * (depth + raggedness); };
    std::for_each(obstacles.points.data() + first, obstacles.points.data() + obstacles.points.size(),
                  move_out);
    hole.section.for_each_point(move_out);
    opening.add_hole(hole.section);
  }
  take_out_what_is_covered(opening, loops);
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
