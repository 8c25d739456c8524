#include "lbm/layout/slab.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "lbm/method/stencil.hpp"
#include "parallel/numbering.hpp"

namespace bruit::lbm {

using geometry::NodeId;
using geometry::Voxels;

namespace {

std::vector<parallel::Route> nodes_of(std::vector<parallel::Route> routes, std::int32_t stride) {
  for (auto& [part, elements] : routes) {
    for (std::int64_t& slot : elements) {
      slot %= stride;
    }
    std::ranges::sort(elements);
    elements.erase(std::ranges::unique(elements).begin(), elements.end());
  }
  return routes;
}

}  // namespace

Voxels voxelise_slab(const geometry::Region& region, const geometry::Grid& grid, Lattice lattice,
                     const parallel::Team& team, geometry::Clip clip) {
  if (team.parts() == 1) {
    return {region, grid, links_of(lattice), {0, grid.layers()}, clip};
  }
  const auto share = [&](int part) {
    return static_cast<int>(std::int64_t{grid.layers()} * part / team.parts());
  };
  std::vector<std::int64_t> counts =
      team.joined(geometry::count_nodes(region, grid, {share(team.part()), share(team.part() + 1)}, clip));

  // Empty layers go with the next that has fluid. Rules at a box's sides read the second layer.
  constexpr int least = 2;
  std::vector<int> filled;
  for (int layer = 0; layer < grid.layers(); ++layer) {
    if (counts[layer] > 0) {
      filled.push_back(layer);
    }
  }
  std::erase(counts, 0);
  if (std::ssize(filled) < least * team.parts()) {
    throw InputError(fmt::format("the fluid is {} cells long, too few to cut into {} parts; use {} or fewer",
                                 filled.size(), team.parts(),
                                 std::max<std::size_t>(filled.size() / least, 1)));
  }
  const std::vector<int> cuts = parallel::split_evenly(counts, team.parts(), least);
  const auto start = [&](int part) {
    return part == 0 ? 0 : part == team.parts() ? grid.layers() : filled[cuts[part]];
  };
  return {region, grid, links_of(lattice), {start(team.part()), start(team.part() + 1)}, clip};
}

Seams find_seams(const Voxels& voxels, std::int32_t stride, const parallel::Team& team) {
  const int axis = voxels.grid().layer_axis();
  Seams seams = {{}, {}, {0, voxels.end_owned()}};
  for (const int way : {-1, 1}) {
    const int other = (team.part() + way + team.parts()) % team.parts();
    if (other == team.part() || (other != team.part() + way && !voxels.grid().periodic[axis])) {
      continue;
    }
    const int layer = way < 0 ? voxels.owned().first : voxels.owned().end - 1;
    const NodeRange edge = {voxels.first_in_layer(layer), voxels.first_in_layer(layer + 1)};
    (way < 0 ? seams.inner.first : seams.inner.end) = way < 0 ? edge.end : edge.first;
    parallel::Route own = {other, {}};
    parallel::Route ghosts = {other, {}};
    for (NodeId node = edge.first; node < edge.end; ++node) {
      const Int3 place = voxels.place(node);
      const std::uint32_t cut = voxels.cut_links(node);
      for (int link = 1; link < std::ssize(voxels.links()); ++link) {
        if (voxels.links()[link][axis] == way && (cut >> link & 1) == 0) {
          own.elements.push_back(std::int64_t{stride} * opposite(link) + node);
          ghosts.elements.push_back(std::int64_t{stride} * link + voxels.find(place + voxels.links()[link]));
        }
      }
    }
    if (!own.elements.empty()) {
      // Both parts number a layer in the same order. With two parts round a ring, lower must meet upper.
      std::ranges::sort(own.elements);
      std::ranges::sort(ghosts.elements);
      seams.own.push_back(std::move(own));
      seams.ghosts.insert(seams.ghosts.begin(), std::move(ghosts));
    }
  }
  seams.own_nodes = nodes_of(seams.own, stride);
  seams.ghost_nodes = nodes_of(seams.ghosts, stride);
  return seams;
}

}  // namespace bruit::lbm
