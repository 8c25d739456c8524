#include "lbm/measure/interpolation.hpp"

#include <algorithm>
#include <cmath>

namespace bruit::lbm {
namespace {

using geometry::Cut;
using geometry::no_node;
using geometry::Voxels;

// The cut links that lead from the fluid to a place outside it; the shortest kind only.
std::vector<Cut> cuts_towards(const Voxels& voxels, const Int3& place) {
  std::vector<Cut> found;
  const std::vector<Int3>& links = voxels.links();
  for (std::size_t link = 1; link < links.size(); ++link) {
    if (!found.empty() && dot(links[link], links[link]) > dot(links[found[0].link], links[found[0].link])) {
      break;
    }
    if (const NodeId node = voxels.find(place - links[link]); node != no_node) {
      std::ranges::copy_if(voxels.cuts_from(node), std::back_inserter(found),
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

}  // namespace

std::optional<Interpolation> interpolation_at(const Voxels& voxels, const Vec3& point,
                                              const WallVelocity& wall_velocity) {
  const Vec3 cells = voxels.grid().to_grid(point);
  for (int axis = 0; axis < 3; ++axis) {
    if (!(cells[axis] > -1.5 && cells[axis] < voxels.grid().size[axis] + 0.5)) {
      return std::nullopt;
    }
  }
  const Int3 base = Vec3{std::floor(cells.x), std::floor(cells.y), std::floor(cells.z)}.as<int>();
  const Vec3 t = cells - base.as<double>();
  Interpolation result;
  double depth = 0;
  double covered = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Int3 step = {corner & 1, corner >> 1 & 1, corner >> 2};
    const double weight =
        (step.x == 1 ? t.x : 1 - t.x) * (step.y == 1 ? t.y : 1 - t.y) * (step.z == 1 ? t.z : 1 - t.z);
    if (const NodeId node = voxels.find(base + step); node != no_node) {
      result.terms.push_back({node, weight, weight});
      depth += weight * depth_in_fluid(voxels, node);
      covered += weight;
      continue;
    }
    const std::vector<Cut> cuts = cuts_towards(voxels, base + step);
    for (const Cut& cut : cuts) {
      const double part = weight / static_cast<double>(cuts.size());
      depth += part * add_ghost(result, voxels, cut, part, wall_velocity);
      covered += part;
    }
  }
  if (covered < 0.7 || depth < -0.3) {
    return std::nullopt;
  }
  for (Interpolation::Term& term : result.terms) {
    term.velocity_weight /= covered;
    term.density_weight /= covered;
  }
  result.from_walls = result.from_walls / covered;
  return result;
}

}  // namespace bruit::lbm
