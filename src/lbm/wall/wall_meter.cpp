#include "lbm/wall/wall_meter.hpp"

#include <functional>
#include <map>
#include <numeric>

namespace bruit::lbm {

WallMeter::WallMeter(const Solver& solver, const std::vector<bool>& hidden,
                     const std::vector<geometry::Site>& sites)
    : solver_(solver),
      stencils_(solver.device(), 0),
      terms_(solver.device(), 0),
      nodes_(solver.device(), 0),
      stresses_(solver.device(), 0) {
  const geometry::Voxels& voxels = solver.voxels();
  std::vector<WallStencil> found(sites.size());
#pragma omp parallel for schedule(dynamic, 64)
  for (std::size_t k = 0; k < sites.size(); ++k) {
    const double layer = voxels.grid().to_grid(sites[k].position).z;
    if (layer >= voxels.owned().first && layer < voxels.owned().end) {
      found[k] = wall_stencil(voxels, hidden, sites[k], solver.state().method.walls);
    }
  }
  std::vector<WallSite> stencils;
  std::vector<WallTerm> terms;
  terms.reserve(std::transform_reduce(found.begin(), found.end(), std::size_t{0}, std::plus(),
                                      [](const WallStencil& stencil) { return stencil.terms.size(); }));
  for (std::size_t k = 0; k < sites.size(); ++k) {
    if (!found[k].terms.empty()) {
      found[k].site.first_term = static_cast<int>(terms.size());
      terms.insert(terms.end(), found[k].terms.begin(), found[k].terms.end());
      found[k].site.end_term = static_cast<int>(terms.size());
      stencils.push_back(found[k].site);
      sites_.push_back(sites[k]);
    }
    found[k] = {};
  }
  sites_ = solver.team().joined(sites_);
  share_nodes(voxels, terms);
  stencils_ = {solver.device(), stencils};
  terms_ = {solver.device(), terms};
}

// Lists the nodes that any part's terms read, and gives the terms their places in stresses_.
void WallMeter::share_nodes(const geometry::Voxels& voxels, std::vector<WallTerm>& terms) {
  const parallel::Team& team = solver_.team();
  std::vector<bool> is_read(voxels.count());
  for (const WallTerm& term : terms) {
    is_read[term.node] = true;
  }
  std::vector<Int3> ghosts;
  for (NodeId node = 0; node < voxels.count(); ++node) {
    if (is_read[node] && !voxels.owns(node)) {
      ghosts.push_back(voxels.place(node));
    }
  }
  ghosts = team.joined(ghosts);
  for (const Int3& place : ghosts) {
    if (const NodeId node = voxels.find(place); voxels.owns(node)) {
      is_read[node] = true;
    }
  }
  std::vector<NodeId> nodes;
  std::vector<int> ranks(voxels.count());
  for (NodeId node = voxels.first_owned(); node < voxels.end_owned(); ++node) {
    if (is_read[node]) {
      ranks[node] = static_cast<int>(nodes.size());
      nodes.push_back(node);
    }
  }
  const int first = static_cast<int>(team.count_before(std::ssize(nodes)));

  struct Listed {
    Int3 place;
    int item;
  };
  std::vector<Listed> listed;
  for (const Int3& place : ghosts) {
    if (const NodeId node = voxels.find(place); voxels.owns(node)) {
      listed.push_back({place, first + ranks[node]});
    }
  }
  std::map<NodeId, int> items;
  for (const Listed& ghost : team.joined(listed)) {
    items[voxels.find(ghost.place)] = ghost.item;
  }
  parallel::Numbering numbering(team, first, first + static_cast<int>(nodes.size()));
  for (WallTerm& term : terms) {
    term.node = voxels.owns(term.node) ? ranks[term.node] : numbering.place_of(items.at(term.node));
  }

  nodes_ = {solver_.device(), nodes};
  stresses_ = compute::Buffer<NodeStress>(solver_.device(), numbering.size());
  std::vector<std::int64_t> floats(sizeof(NodeStress) / sizeof(float));
  std::iota(floats.begin(), floats.end(), 0);
  halo_ = numbering.halo(solver_.device(), stresses_.data(), sizeof(float), static_cast<int>(floats.size()),
                         floats);
}

std::size_t WallMeter::device_bytes() const {
  return stencils_.bytes() + terms_.bytes() + nodes_.bytes() + stresses_.bytes();
}

void WallMeter::add_to(Sums& sums, double weight) {
  compute::for_each(solver_.device(), static_cast<std::int64_t>(nodes_.size()),
                    ReadStress{solver_.reader(), solver_.state(), nodes_.data(), stresses_.data()});
  parallel::exchange(halo_);
  compute::for_each(solver_.device(), static_cast<std::int64_t>(stencils_.size()),
                    AddWall{stencils_.data(), terms_.data(), stresses_.data(), weight, sums.data()});
}

}  // namespace bruit::lbm
