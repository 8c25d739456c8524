#include "lbm/layout/tables.hpp"

#include <algorithm>
#include <array>

#include "lbm/boundary/bouzidi.hpp"

namespace bruit::lbm {
namespace {

using geometry::Span;
using geometry::Voxels;

// An odd number of groups, so that the arrays of different populations fall on different cache sets.
std::int32_t padded(NodeId count) {
  return ((count + group_size - 1) / group_size | 1) * group_size;
}

void mark_record(LayoutTables& tables, NodeId node) {
  const int lane = node % group_size / tables.granule * tables.granule;
  tables.groups[node / group_size].recorded |= (~0U >> (32 - tables.granule)) << lane;
}

void make_marked_records(LayoutTables& tables) {
  std::uint32_t records = 0;
  for (Group& group : tables.groups) {
    group.first_record = records;
    records += compute::count_bits(group.recorded);
  }
  tables.flags.resize(records);
  tables.mixes.resize(std::size_t{records} * mix_rows(tables.q));
  tables.roles.resize(records);
}

void mark_records(LayoutTables& tables, const Voxels& voxels, std::span<const OpeningNodes> openings) {
  for (const geometry::Cut& cut : voxels.cuts()) {
    mark_record(tables, cut.node);
  }
  for (const OpeningNodes& opening : openings) {
    for (const ZoneNode& zone : opening.zone) {
      mark_record(tables, zone.node);
    }
  }
  make_marked_records(tables);
}

std::int16_t& mix_of(LayoutTables& tables, std::uint32_t record, int link) {
  return tables.mixes[tables.mix_slot(record, link)];
}

void record_walls(LayoutTables& tables, const Voxels& voxels, Walls walls) {
  for (const geometry::Cut& cut : voxels.cuts()) {
    const std::uint32_t record = tables.record_of(cut.node);
    const bool walled_in = (tables.flags[record] >> opposite(cut.link) & 1) != 0;
    mix_of(tables, record, cut.link) =
        walled_in || walls == Walls::plain ? std::int16_t{0} : bouzidi_mix(cut.fraction);
    tables.flags[record] |= 1U << cut.link;
  }
  // A node at the edge of its level is given all its populations, and needs no rule.
  for (const geometry::Cut& cut : voxels.cuts()) {
    for (int link = 1; cut.leaves_level() && link < std::ssize(voxels.links()); link += 2) {
      mix_of(tables, tables.record_of(cut.node), link) = 0;
    }
  }
}

// Where the wall is matters little in an extension's sponge, and halfway bounce-back does not leak.
bool bounces_halfway(const ZoneNode& zone) {
  return zone.accelerated && zone.sponge > 0;
}

void record_opening(LayoutTables& tables, const OpeningNodes& opening) {
  const int q = tables.q;
  const auto index = static_cast<std::uint16_t>(tables.push_slots.size());
  const auto role_of = [&](NodeId node) -> Role& {
    const std::uint32_t record = tables.record_of(node);
    tables.flags[record] |= role_flag;
    tables.roles[record].opening = index;
    return tables.roles[record];
  };
  for (const ZoneNode& zone : opening.zone) {
    Role& role = role_of(zone.node);
    role.sponge = static_cast<std::uint8_t>(std::lround(zone.sponge * Role::sponge_steps));
    role.accelerated = zone.accelerated;
    for (int link = 1; link < q && bounces_halfway(zone); link += 2) {
      mix_of(tables, tables.record_of(zone.node), link) = 0;
    }
  }
  std::vector<std::int32_t>& slots = tables.push_slots.emplace_back();
  for (const OpenLink& open : opening.links) {
    Role& role = role_of(open.node);
    if (role.push_row < 0) {
      role.push_row = static_cast<std::int32_t>(tables.pushes.size() / 2 / q);
      tables.pushes.resize(tables.pushes.size() + 2 * q);
    }
    slots.push_back(push_slot(role.push_row, q, open.link, false));
    std::int16_t& mix = mix_of(tables, tables.record_of(open.node), open.link);
    mix = open.halfway ? std::int16_t{0} : mix;
    // A mix on arrival would thin the push out, where Bouzidi's rule has it whole.
    tables.pushes[slots.back()] =
        static_cast<float>(open.push / (1 - std::max<int>(mix, 0) * mix_resolution));
    tables.pushes[slots.back() + 1] = tables.pushes[slots.back()];
  }
  for (const SideNode& side : opening.sides) {
    const std::uint32_t record = tables.record_of(side.node);
    tables.flags[record] |= role_flag;
    tables.roles[record].side_row = static_cast<std::int32_t>(tables.sides.size());
    tables.sides.push_back(side);
    tables.sides.back().opening = index;
  }
}

// A link qualifies if it has a node behind it, and no opening has a rule for it or its node.
void find_corrected(LayoutTables& tables, const Voxels& voxels, std::span<const OpeningNodes> openings) {
  std::vector<std::uint32_t> taken(tables.flags.size());
  for (const OpeningNodes& opening : openings) {
    for (const OpenLink& open : opening.links) {
      taken[tables.record_of(open.node)] |= 1U << open.link;
    }
    for (const ZoneNode& zone : opening.zone) {
      taken[tables.record_of(zone.node)] |= bounces_halfway(zone) ? ~0U : 0;
    }
    for (const SideNode& side : opening.sides) {
      taken[tables.record_of(side.node)] = ~0U;
    }
    for (const CopiedNode& copied : opening.copied) {
      taken[tables.record_of(copied.node)] = ~0U;
    }
  }
  for (const geometry::Cut& cut : voxels.cuts()) {
    taken[tables.record_of(cut.node)] |= cut.leaves_level() ? ~0U : 0;
  }
  for (const geometry::Cut& cut : voxels.cuts()) {
    const std::uint32_t record = tables.record_of(cut.node);
    if (cut.patch != geometry::border_patch && (taken[record] >> cut.link & 1) == 0 &&
        (tables.flags[record] >> opposite(cut.link) & 1) == 0) {
      if (tables.corrected.empty() || tables.corrected.back().first != cut.node) {
        tables.corrected.emplace_back(cut.node, 0);
      }
      tables.corrected.back().second |= 1U << cut.link;
    }
  }
}

// Walks through nodes in order and extends the current segment for as long as every open link agrees.
class SegmentBuilder {
 public:
  SegmentBuilder(const Voxels& voxels, LayoutTables& tables)
      : voxels_(voxels), tables_(tables), q_(tables.q) {}

  // The groups' first_segment is left counting from the first of those returned.
  std::vector<std::int32_t> build(NodeId first, NodeId end) {
    start_segment();
    const Span* span = &voxels_.span_of(first);
    for (NodeId node = first; node < end; ++node) {
      if (node == span->first + span->length) {
        ++span;
      }
      Group& group = tables_.groups[node / group_size];
      const int lane = node % group_size;
      const std::uint32_t cut = group.has_record(lane) ? tables_.flags[group.record(lane)] : 0;
      const bool started = add(node, span->start + Int3{node - span->first, 0, 0}, cut);
      if (lane == 0 || node == first) {
        group.first_segment = static_cast<std::uint32_t>(segments_.size() / segment_length(q_) - 1);
      } else if (started) {
        group.segment_starts |= 1U << lane;
      }
    }
    return std::move(segments_);
  }

 private:
  void start_segment() {
    segments_.resize(segments_.size() + segment_length(q_));
    known_ = 0;
  }

  NodeId neighbour(Int3 place, int link) {
    const Span*& span = last_spans_[link];
    if (span == nullptr || span->start.z != place.z || span->start.y != place.y || place.x < span->start.x ||
        place.x >= span->start.x + span->length) {
      span = voxels_.span_at(place);
    }
    if (span == nullptr) {
      throw std::logic_error("a link leaves the fluid without crossing its boundary");
    }
    return span->first + (place.x - span->start.x);
  }

  bool add(NodeId node, const Int3& place, std::uint32_t cut) {
    std::array<std::int32_t, most_links> offsets{};
    bool differs = false;
    for (int link = 1; link < q_; ++link) {
      if ((cut >> link & 1) == 0) {
        offsets[link] =
            neighbour(place + voxels_.links()[link], link) - node + (link % 2 == 1 ? 0 : tables_.stride);
        differs = differs || ((known_ >> link & 1) != 0 && current(link) != offsets[link]);
      }
    }
    if (differs) {
      start_segment();
    }
    for (int link = 1; link < q_; ++link) {
      if (((cut | known_) >> link & 1) == 0) {
        current(link) = offsets[link];
      }
    }
    known_ |= ~cut;
    return differs;
  }

  std::int32_t& current(int link) { return segments_[segments_.size() - segment_length(q_) + link - 1]; }

  const Voxels& voxels_;
  LayoutTables& tables_;
  int q_;
  std::vector<std::int32_t> segments_;
  std::uint32_t known_ = 0;
  std::array<const Span*, most_links> last_spans_{};
};

void find_segments(LayoutTables& tables, const Voxels& voxels) {
  constexpr NodeId chunk = 1024 * group_size;
  const NodeId first_chunk = voxels.first_owned() / chunk;
  const NodeId end_chunk = (voxels.end_owned() + chunk - 1) / chunk;
  const auto range = [&](NodeId k) {
    return std::pair(std::max(k * chunk, voxels.first_owned()),
                     std::min((k + 1) * chunk, voxels.end_owned()));
  };
  std::vector<std::vector<std::int32_t>> found(end_chunk);
#pragma omp parallel for schedule(dynamic)
  for (NodeId k = first_chunk; k < end_chunk; ++k) {
    found[k] = SegmentBuilder(voxels, tables).build(range(k).first, range(k).second);
  }
  const int length = segment_length(tables.q);
  for (NodeId k = first_chunk; k < end_chunk; ++k) {
    for (NodeId group = range(k).first / group_size; group * group_size < range(k).second; ++group) {
      tables.groups[group].first_segment += static_cast<std::uint32_t>(tables.segments.size() / length);
    }
    tables.segments.insert(tables.segments.end(), found[k].begin(), found[k].end());
  }
}

}  // namespace

LayoutTables build_layout(const Voxels& voxels, std::span<const OpeningNodes> openings, Walls walls,
                          int granule) {
  LayoutTables tables;
  tables.q = static_cast<int>(voxels.links().size());
  tables.granule = granule;
  tables.stride = padded(voxels.count());
  tables.groups.resize(tables.stride / group_size);
  mark_records(tables, voxels, openings);
  record_walls(tables, voxels, walls);
  for (const OpeningNodes& opening : openings) {
    record_opening(tables, opening);
  }
  if (walls == Walls::quadratic) {
    find_corrected(tables, voxels, openings);
  }
  find_segments(tables, voxels);
  return tables;
}

LayoutTables select_records(const LayoutTables& whole, std::span<const NodeId> nodes) {
  LayoutTables tables;
  tables.q = whole.q;
  tables.granule = whole.granule;
  tables.groups.resize(nodes.size() / group_size + 1);
  std::vector<NodeId> flagged;
  for (NodeId k = 0; k < std::ssize(nodes); ++k) {
    if (whole.groups[nodes[k] / group_size].has_record(nodes[k] % group_size) &&
        whole.flags[whole.record_of(nodes[k])] != 0) {
      flagged.push_back(k);
      mark_record(tables, k);
    }
  }
  make_marked_records(tables);
  for (const NodeId k : flagged) {
    const std::uint32_t from = whole.record_of(nodes[k]);
    const std::uint32_t to = tables.record_of(k);
    tables.flags[to] = whole.flags[from];
    tables.roles[to] = whole.roles[from];
    for (int link = 1; link < whole.q; link += 2) {
      tables.mixes[tables.mix_slot(to, link)] = whole.mixes[whole.mix_slot(from, link)];
    }
  }
  return tables;
}

}  // namespace bruit::lbm
