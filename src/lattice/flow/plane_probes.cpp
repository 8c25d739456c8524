#include "lattice/flow/plane_probes.hpp"

#include <algorithm>
#include <cmath>

namespace bruit::lattice {
namespace {

using geometry::NodeId;

// In the corner of a cap and the wall, a pair of links may be cut at both ends. What it holds cannot stream
// away, and builds up a false density there that grows as the time step shrinks.
bool is_cornered(const geometry::Voxels& voxels, NodeId node) {
  const std::uint32_t cuts = voxels.cut_links(node);
  return std::ranges::any_of(voxels.cuts_from(node), [&](const geometry::Cut& cut) {
    return cut.patch != geometry::wall_patch && (cuts >> lbm::opposite(cut.link) & 1) != 0;
  });
}

// A cap's rule disturbs the density of the nodes that it touches, by a tenth of a short pipe's drop where the
// cap is tilted. They count only where there are no others.
double trust(const geometry::Voxels& voxels, NodeId node) {
  return voxels.touches_opening(node) ? 1e-3 : 1;
}

}  // namespace

std::vector<lbm::ProbeNode> pressure_probes(const geometry::Voxels& voxels, const parallel::Team& team,
                                            const geometry::Cap& cap, double from, double to,
                                            const Counts& counts) {
  const double spacing = voxels.grid().spacing;
  std::vector<lbm::ProbeNode> probes;
  std::vector<double> depths;
  std::vector<Vec3> terms;
  voxels.for_each_within(
      cap.prism(from * spacing, to * spacing, spacing), [&](NodeId node, const Int3& place) {
        const Vec3 point = voxels.grid().position(place);
        const double depth = cap.depth(point) / spacing;
        const double weight = trust(voxels, node) * (1 - depth / (depth < 0 ? from : to));
        if (weight > 0 && voxels.owns(node) && cap.covers(point) && voxels.is_well_joined(node) &&
            !is_cornered(voxels, node) && (!counts || counts(point - cap.normal() * cap.depth(point)))) {
          probes.push_back({.node = node, .density_weight = weight});
          depths.push_back(depth);
          terms.push_back(Vec3{1, depth, depth * depth} * weight);
        }
      });
  const Vec3 moments = team.sum(terms);
  const double determinant = moments[0] * moments[2] - moments[1] * moments[1];
  const bool has_slope = determinant > 0.05 * moments[0] * moments[0];
  for (std::size_t k = 0; k < probes.size(); ++k) {
    probes[k].density_weight *=
        has_slope ? (moments[2] - moments[1] * depths[k]) / determinant : 1 / moments[0];
  }
  return probes;
}

std::vector<lbm::ProbeNode> flow_probes(const geometry::Voxels& voxels, const geometry::Cap& cap, double area,
                                        const Counts& counts) {
  const geometry::Grid& grid = voxels.grid();
  const double reach = 1.75 * grid.spacing;
  std::vector<lbm::ProbeNode> probes;
  voxels.for_each_within(cap.prism(-reach, reach, reach), [&](NodeId node, const Int3& place) {
    const Vec3 point = grid.position(place);
    const double depth = cap.depth(point);
    if (std::abs(depth) > reach || !voxels.owns(node) || !cap.covers(point, 2 * reach)) {
      return;
    }
    lbm::ProbeNode probe = {.node = node, .flow_weight = (depth > 0 ? 1 : -1) / area};
    const std::uint32_t cut = voxels.cut_links(node);
    for (int link = 1; link < std::ssize(voxels.links()); ++link) {
      const Vec3 other = grid.position(place + voxels.links()[link]);
      const double beyond = cap.depth(other);
      if ((cut >> link & 1) != 0 || (beyond > 0) == (depth > 0)) {
        continue;
      }
      const Vec3 crossing = (other * depth - point * beyond) / (depth - beyond);
      if (cap.covers(crossing, 0.2 * grid.spacing) && (!counts || counts(crossing))) {
        probe.arrivals |= 1U << lbm::opposite(link);
      }
    }
    if (probe.arrivals != 0) {
      probes.push_back(probe);
    }
  });
  return probes;
}

}  // namespace bruit::lattice
