#include "lbm/quadratic_walls.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "lbm/node/motion.hpp"
#include "lbm/node/slip.hpp"

namespace bruit::lbm {
namespace {

std::vector<bool> nodes_with_corrections(const geometry::Voxels& voxels, const LayoutTables& tables,
                                         const Seams& seams, const parallel::Team& team) {
  std::vector<bool> has_any(voxels.count());
  for (const auto& [node, links] : tables.corrected) {
    has_any[node] = true;
  }
  std::vector<Int3> at_seams;
  for (const parallel::Route& route : seams.own_nodes) {
    for (const std::int64_t node : route.elements) {
      if (has_any[node]) {
        at_seams.push_back(voxels.place(static_cast<NodeId>(node)));
      }
    }
  }
  for (const Int3& place : team.joined(at_seams)) {
    if (const NodeId node = voxels.find(place); node != geometry::no_node) {
      has_any[node] = true;
    }
  }
  return has_any;
}

// Calls visit(node, corrected links, link, neighbour) for the open links of the nodes with corrections.
template <class Visit>
void for_each_open_link(const LayoutTables& tables, Visit visit) {
  for (const auto& [node, links] : tables.corrected) {
    const std::uint32_t cut = tables.flags[tables.record_of(node)];
    for (int link = 1; link < tables.q; ++link) {
      if ((cut >> link & 1) == 0) {
        visit(node, links, link, tables.neighbour(node, link));
      }
    }
  }
}

std::vector<std::uint32_t> find_sharing(const geometry::Voxels& voxels, const LayoutTables& tables,
                                        const Seams& seams, const parallel::Team& team) {
  const std::vector<bool> has_any = nodes_with_corrections(voxels, tables, seams, team);
  std::vector<std::uint32_t> sharing(tables.flags.size());
  for_each_open_link(tables, [&](NodeId node, std::uint32_t, int link, NodeId other) {
    sharing[tables.record_of(node)] |= has_any[other] ? 1U << link : 0;
  });
  return sharing;
}

// The nodes with corrections, and then their neighbours and those that another part may read.
std::vector<WallNode> list_nodes(const geometry::Voxels& voxels, const LayoutTables& tables,
                                 const Seams& seams) {
  std::vector<bool> is_read(voxels.count());
  for_each_open_link(tables, [&](NodeId, std::uint32_t, int, NodeId other) { is_read[other] = true; });
  for (const parallel::Route& route : seams.own_nodes) {
    for (const std::int64_t node : route.elements) {
      is_read[node] = true;
    }
  }
  std::vector<WallNode> nodes;
  for (const auto& [node, links] : tables.corrected) {
    nodes.push_back({node, links});
    is_read[node] = false;
  }
  for (NodeId node = voxels.first_owned(); node < voxels.end_owned(); ++node) {
    if (is_read[node]) {
      nodes.push_back({node});
    }
  }
  return nodes;
}

std::vector<std::int32_t> order_in_memory(const std::vector<WallNode>& nodes) {
  std::vector<std::int32_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::int32_t index) { return nodes[index].node; });
  return order;
}

std::vector<parallel::Route> routes_of_shared(const std::vector<parallel::Route>& of_nodes) {
  std::vector<parallel::Route> routes;
  for (const parallel::Route& nodes : of_nodes) {
    parallel::Route& route = routes.emplace_back(parallel::Route{nodes.part, {}});
    for (const std::int64_t node : nodes.elements) {
      for (int k = 0; k < WallUpdate::shared_per_node; ++k) {
        route.elements.push_back(WallUpdate::shared_per_node * node + k);
      }
    }
  }
  return routes;
}

}  // namespace

QuadraticWalls::QuadraticWalls(const compute::Device& device, const parallel::Team& team,
                               const Method& method, const geometry::Voxels& voxels,
                               const LayoutTables& tables, const Seams& seams)
    : precision_(method.precision),
      q_(tables.q),
      granule_(tables.granule),
      are_used_(team.any(!tables.corrected.empty())),
      nodes_(device, are_used_ ? list_nodes(voxels, tables, seams) : std::vector<WallNode>()),
      order_(device, order_in_memory(nodes_.read())),
      sharing_(device, are_used_ ? find_sharing(voxels, tables, seams, team) : std::vector<std::uint32_t>()),
      shared_(device, are_used_
                          ? std::size_t{WallUpdate::shared_per_node} * voxels.count() * bytes_of(precision_)
                          : 0),
      corrections_(device, are_used_ ? correction_rows(q_) * tables.flags.size() * bytes_of(precision_) : 0),
      moving_(device, 0) {
  for (const auto& [node, links] : tables.corrected) {
    records_.push_back(tables.record_of(node));
  }
  if (are_used_ && team.parts() > 1) {
    halo_.emplace(device, team, shared_.data(), bytes_of(precision_), routes_of_shared(seams.own_nodes),
                  routes_of_shared(seams.ghost_nodes));
  }
}

void QuadraticWalls::queue_update(const compute::Device& queue, const State& state, std::int64_t steps) {
  const WallUpdate update = {{state, steps % 2 == 1},
                             nodes_.data(),
                             {shared_.data(), precision_},
                             moving_.size() > 0 ? moving_.data() : nullptr,
                             step_share(state.peak_speed, state.viscosity)};
  static_assert(UpdateSlip::interval % interval == 0);
  compute::for_each(queue, std::ssize(order_), BeginWallUpdate{update, order_.data()});
  parallel::exchange(halo_);
  if (steps % UpdateSlip::interval == 0) {
    compute::for_each(queue, std::ssize(records_), UpdateSlip{update});
  }
  compute::for_each(queue, std::ssize(records_), FinishWallUpdate{update});
}

void QuadraticWalls::queue_motion(const compute::Device& queue, const Reader& reader, const double* flows) {
  compute::for_each(queue, std::ssize(moving_), MoveWall{reader, nodes_.data(), moving_.data(), flows});
}

void QuadraticWalls::copy_kept(std::vector<std::byte>& table, bool to_table) {
  const std::size_t bytes = bytes_of(precision_);
  const int rows = q_ / 2 + rows_after_pairs;
  kept_.resize(records_.size() * rows * bytes);
  for (std::size_t k = 0; k < records_.size() * rows; ++k) {
    const auto row = static_cast<int>(k % rows);
    std::byte* in_table = &table[table_slot(records_[k / rows], row, correction_rows(q_), granule_) * bytes];
    std::memcpy(to_table ? in_table : &kept_[k * bytes], to_table ? &kept_[k * bytes] : in_table, bytes);
  }
}

void QuadraticWalls::keep(parallel::Archive& archive, const std::string& prefix) {
  if (!are_used_) {
    return;
  }
  std::vector<std::byte> table = corrections_.read();
  copy_kept(table, false);
  archive.slices.push_back({prefix + "wall.corrections", compute::Device::cpu(), kept_.data(), kept_.size()});
  archive.when_restored.emplace_back([this] {
    std::vector<std::byte> restored(corrections_.size());
    copy_kept(restored, true);
    corrections_.write(restored);
  });
}

}  // namespace bruit::lbm
