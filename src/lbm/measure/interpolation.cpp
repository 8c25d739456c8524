#include "lbm/measure/interpolation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace bruit::lbm {
namespace {

using geometry::Cut;
using geometry::no_node;
using geometry::Voxels;

// The corners of a cell that are on one side of any wall through it.
struct Corners {
  Int3 base;
  std::vector<Int3> places;

  bool has(const Int3& place) const { return std::ranges::find(places, place) != places.end(); }
  bool in_cell(const Int3& place) const {
    const Int3 step = place - base;
    return std::min({step.x, step.y, step.z}) >= 0 && std::max({step.x, step.y, step.z}) <= 1;
  }
};

Int3 corner_step(int corner) {
  return {corner & 1, corner >> 1 & 1, corner >> 2};
}

bool are_linked(const Voxels& voxels, const Int3& fluid, const Int3& other) {
  const auto link = std::ranges::find(voxels.links(), other - fluid);
  return link != voxels.links().end() &&
         (voxels.cut_links(voxels.find(fluid)) >> (link - voxels.links().begin()) & 1) == 0;
}

std::vector<Corners> sides_in_cell(const Voxels& voxels, const Int3& base) {
  std::vector<Corners> sides;
  for (int corner = 0; corner < 8; ++corner) {
    const Int3 place = base + corner_step(corner);
    if (voxels.find(place) == no_node) {
      continue;
    }
    Corners joined = {base, {place}};
    std::erase_if(sides, [&](const Corners& side) {
      const bool joins =
          std::ranges::any_of(side.places, [&](const Int3& own) { return are_linked(voxels, own, place); });
      joined.places.insert(joined.places.end(), side.places.begin(),
                           joins ? side.places.end() : side.places.begin());
      return joins;
    });
    sides.push_back(joined);
  }
  return sides;
}

// Whether a point, in cells, is behind the plane that best fits the cuts from these corners to the others.
// The margin allows for a curve, and grows where the cuts show that the wall has an edge.
bool is_behind_wall(const Voxels& voxels, const Corners& side, const Vec3& point) {
  std::vector<Vec3> hits;
  Vec3 centre;
  Vec3 outwards;
  for (const Int3& place : side.places) {
    for (const Cut& cut : voxels.cuts_from(voxels.find(place))) {
      const Int3 link = voxels.links()[cut.link];
      if (cut.patch != geometry::border_patch && side.in_cell(place + link) && !side.has(place + link)) {
        hits.push_back(place.as<double>() + link.as<double>() * cut.fraction);
        centre += (hits.back() - centre) / static_cast<double>(hits.size());
        outwards += link.as<double>();
      }
    }
  }
  if (norm(outwards) == 0) {
    return false;
  }
  // One step of inverse iteration finds the direction of least spread.
  std::array<Vec3, 3> spread = {Vec3{1e-6, 0, 0}, {0, 1e-6, 0}, {0, 0, 1e-6}};
  for (const Vec3& hit : hits) {
    for (int axis = 0; axis < 3; ++axis) {
      spread[axis] += (hit - centre) * (hit - centre)[axis];
    }
  }
  const Vec3 normal =
      unit(cross(spread[1], spread[2]) * outwards.x + cross(spread[2], spread[0]) * outwards.y +
           cross(spread[0], spread[1]) * outwards.z);
  double misfit = 0;
  for (const Vec3& hit : hits) {
    misfit = std::max(misfit, std::abs(dot(hit - centre, normal)));
  }
  return dot(point - centre, normal) > 0.05 + 4 * misfit;
}

// The cut links that lead from this side of the wall to a place beyond it; the shortest kind only.
std::vector<Cut> cuts_towards(const Voxels& voxels, const Corners& side, const Int3& place) {
  std::vector<Cut> found;
  const std::vector<Int3>& links = voxels.links();
  for (std::size_t link = 1; link < links.size(); ++link) {
    if (!found.empty() && dot(links[link], links[link]) > dot(links[found[0].link], links[found[0].link])) {
      break;
    }
    const Int3 from = place - links[link];
    if (std::ranges::any_of(side.places, [&](const Int3& own) { return are_linked(voxels, own, from); })) {
      std::ranges::copy_if(voxels.cuts_from(voxels.find(from)), std::back_inserter(found),
                           [&](const Cut& cut) { return cut.link == link; });
    }
  }
  return found;
}

// Gives the corner's distance into the fluid, in cells, which is negative.
double add_ghost(Interpolation& result, const Voxels& voxels, const Cut& cut, double weight,
                 const WallVelocity& wall_velocity) {
  const Int3 link = voxels.links()[cut.link];
  const bool walled_in = (voxels.cut_links(cut.node) >> opposite(cut.link) & 1) != 0;
  const NodeId behind = walled_in ? cut.node : voxels.find(voxels.place(cut.node) - link);
  double near = 2;
  double far = -1;
  if (const std::optional<Vec3> wall = wall_velocity(cut)) {
    // A node almost on the wall says little about the slope, so the one behind it is used.
    const bool uses_behind = cut.fraction < 0.5 && !walled_in;
    const double reach = uses_behind ? 2 / (1.0 + cut.fraction) : 1 / std::max<double>(cut.fraction, 0.25);
    near = uses_behind ? 0 : 1 - reach;
    far = uses_behind ? 1 - reach : 0;
    result.from_walls += *wall * (weight * reach);
  }
  result.terms.push_back({cut.node, weight * near, weight * 2});
  result.terms.push_back({behind, weight * far, -weight});
  return cut.fraction - 1.0;
}

double depth_in_fluid(const Voxels& voxels, NodeId node) {
  double depth = 1;
  for (const Cut& cut : voxels.cuts_from(node)) {
    depth = std::min<double>(depth, cut.fraction);
  }
  return depth;
}

// Also gives the point's rough distance into the fluid, in cells.
std::pair<Interpolation, double> interpolate_from(const Voxels& voxels, const Corners& side,
                                                  const Vec3& cells, const WallVelocity& wall_velocity) {
  const Vec3 t = cells - side.base.as<double>();
  Interpolation result;
  double depth = 0;
  double covered = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Int3 step = corner_step(corner);
    const double weight =
        (step.x == 1 ? t.x : 1 - t.x) * (step.y == 1 ? t.y : 1 - t.y) * (step.z == 1 ? t.z : 1 - t.z);
    if (side.has(side.base + step)) {
      const NodeId node = voxels.find(side.base + step);
      result.terms.push_back({node, weight, weight});
      depth += weight * depth_in_fluid(voxels, node);
      covered += weight;
      continue;
    }
    const std::vector<Cut> cuts = cuts_towards(voxels, side, side.base + step);
    for (const Cut& cut : cuts) {
      const double part = weight / static_cast<double>(cuts.size());
      depth += part * add_ghost(result, voxels, cut, part, wall_velocity);
      covered += part;
    }
  }
  if (covered < 0.7 || is_behind_wall(voxels, side, cells)) {
    return {{}, -std::numeric_limits<double>::infinity()};
  }
  for (Interpolation::Term& term : result.terms) {
    term.velocity_weight /= covered;
    term.density_weight /= covered;
  }
  result.from_walls = result.from_walls / covered;
  return {result, depth};
}

}  // namespace

std::optional<Interpolation> interpolation_at(const Voxels& voxels, const Vec3& point,
                                              const WallVelocity& wall_velocity) {
  const Vec3 cells = voxels.grid().to_grid(point);
  // A point on a face between cells belongs to both, and only one of them may have fluid.
  Int3 low;
  Int3 high;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(cells[axis] > -1.5 && cells[axis] < voxels.grid().size[axis] + 0.5)) {
      return std::nullopt;
    }
    low[axis] = static_cast<int>(std::floor(cells[axis] - 1e-4));
    high[axis] = static_cast<int>(std::floor(cells[axis] + 1e-4));
  }
  std::optional<Interpolation> best;
  double deepest = -0.3;
  for (int corner = 0; corner < 8; ++corner) {
    const Int3 base = low + corner_step(corner);
    if (base.x > high.x || base.y > high.y || base.z > high.z) {
      continue;
    }
    for (const Corners& side : sides_in_cell(voxels, base)) {
      if (const auto [weights, depth] = interpolate_from(voxels, side, cells, wall_velocity);
          depth > deepest) {
        best = weights;
        deepest = depth;
      }
    }
  }
  return best;
}

}  // namespace bruit::lbm
