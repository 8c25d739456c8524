// Which nodes exist and where each finds its neighbours, as kernels see it.
//
// Fluid nodes are listed in grid order. Along a row, the distance in the list to the neighbour on each
// link hardly ever changes, so one `segment` of offsets serves a whole run of nodes. Only nodes at a
// boundary have a `record`. A header for each 32 nodes finds both by counting bits. The index costs a few
// bytes a node, and a run of nodes reads and writes consecutive addresses.
//
// Populations are streamed in place (the AA pattern of Bailey and others, 2009). Link i of node n has a
// slot that holds the arriving population opposite(i) and then takes the leaving population i:
//
//   even step, or a cut link:  array opposite(i), at n
//   odd step:                  array i, at the neighbour along i
//
// No two nodes share a slot within a step, so they can be updated in any order.
#pragma once

#include <cstdint>

#include "lbm/layout/openings.hpp"
#include "lbm/method/stencil.hpp"

namespace bruit::lbm {

inline constexpr int group_size = 32;

struct alignas(16) Group {
  std::uint32_t first_segment = 0;   // that of the first node
  std::uint32_t segment_starts = 0;  // bit l: node l is in the segment after that of node l - 1
  std::uint32_t first_record = 0;
  std::uint32_t recorded = 0;  // bit l: node l has a record

  BRUIT_INLINE std::uint32_t segment(int lane) const {
    return first_segment + compute::count_bits(segment_starts << (31 - lane));
  }
  BRUIT_INLINE bool has_record(int lane) const { return (recorded >> lane & 1) != 0; }
  BRUIT_INLINE std::uint32_t record(int lane) const {
    return first_record + compute::count_bits(recorded & ((1U << lane) - 1));
  }
};

// In a record's flags, bit i says that link i is cut. Link 0 never is, so its bit marks a Role.
inline constexpr std::uint32_t role_flag = 1;

struct Role {
  static constexpr double sponge_steps = 255;

  std::int32_t push_row = -1;
  std::int32_t side_row = -1;
  std::uint16_t opening = 0;
  std::uint8_t sponge = 0;
  bool accelerated = false;

  constexpr bool is_driven() const { return push_row >= 0 || side_row >= 0; }
};

// Offsets for links 1 and up, padded to whole 16-byte loads.
constexpr int segment_length(int q) {
  return (q + 2) / 4 * 4;
}

constexpr NodeId neighbour_in(const std::int32_t* segment, NodeId node, int link, std::int32_t stride) {
  return node + segment[link - 1] - (link % 2 == 1 ? 0 : stride);
}

constexpr std::int32_t push_slot(int row, int q, int link, bool odd) {
  return 2 * (row * q + link) + (odd ? 1 : 0);
}

// A record has a mix for each pair of links. With quadratic walls it also has a correction for each, and then
// these (node/quadratic.hpp). Both are padded to whole loads of a GPU.
enum WallRow { refill_row, push_row, speed_row, slip_row, rows_after_pairs = slip_row + 3 };
constexpr int mix_rows(int q) {
  return (q / 2 + 3) / 4 * 4;
}
constexpr int correction_rows(int q) {
  return (q / 2 + rows_after_pairs + 3) / 4 * 4;
}

// Such tables hold the rows of `granule` records together, so a pack or a thread reads one stretch of memory.
constexpr std::size_t table_slot(std::size_t record, int row, int rows, int granule) {
  const std::size_t lane = record & (granule - 1);
  return (record - lane) * rows + row * granule + lane;
}

struct LayoutView {
  NodeId first = 0;  // the nodes to update; any others are ghosts
  NodeId end = 0;
  std::int32_t stride = 0;  // between the arrays of two populations
  std::int32_t granule = 1;

  const Group* groups = nullptr;
  // A slot is counted from the start of its pair's two arrays, which keeps it within 32 bits:
  // node + offset on an open link of an odd step, and node + own_offset otherwise.
  const std::int32_t* segments = nullptr;
  const std::uint32_t* flags = nullptr;
  const std::int16_t* mixes = nullptr;
  const Role* roles = nullptr;
  const float* pushes = nullptr;    // [row][link][parity]
  const SideNode* sides = nullptr;  // null if there are none

  BRUIT_INLINE std::int64_t pair_start(int link) const { return std::int64_t{stride} * ((link - 1) | 1); }
  BRUIT_INLINE std::int32_t own_offset(int link) const { return link % 2 == 1 ? stride : 0; }
};

}  // namespace bruit::lbm
