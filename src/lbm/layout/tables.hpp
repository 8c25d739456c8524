// Builds the tables of a LayoutView on the host.
#pragma once

#include <span>
#include <vector>

#include "lbm/layout/view.hpp"

namespace bruit::lbm {

struct LayoutTables {
  int q = 0;
  int granule = 1;
  std::int32_t stride = 0;
  std::vector<Group> groups;
  std::vector<std::int32_t> segments;
  std::vector<std::uint32_t> flags;
  std::vector<std::int16_t> mixes;
  std::vector<Role> roles;
  std::vector<float> pushes;
  std::vector<SideNode> sides;
  std::vector<std::vector<std::int32_t>> push_slots;  // into pushes, for each opening and link
  // The links on which a quadratic wall adds to Bouzidi's rule, in the order of their nodes.
  std::vector<std::pair<NodeId, std::uint32_t>> corrected;

  std::uint32_t record_of(NodeId node) const { return groups[node / group_size].record(node % group_size); }
  std::size_t mix_slot(std::uint32_t record, int link) const {
    return table_slot(record, (link - 1) / 2, mix_rows(q), granule);
  }
  // Along a link that is not cut.
  NodeId neighbour(NodeId node, int link) const {
    const std::size_t segment = groups[node / group_size].segment(node % group_size);
    return neighbour_in(&segments[segment * segment_length(q)], node, link, stride);
  }
};

// Records come for whole aligned runs of `granule` nodes or not at all, so a CPU pack loads them as they lie.
LayoutTables build_layout(const geometry::Voxels& voxels, std::span<const OpeningNodes> openings, Walls walls,
                          int granule);

// The groups and records of a layout that holds just these nodes, in this order. Roles still refer to the
// whole's pushes and sides.
LayoutTables select_records(const LayoutTables& whole, std::span<const NodeId> nodes);

}  // namespace bruit::lbm
