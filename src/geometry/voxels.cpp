#include "geometry/voxels.hpp"

#include <tuple>

#include "core/error.hpp"

namespace bruit::geometry {
namespace {

// A node is fluid where more boundaries have been entered than left on the way to it along x.
std::vector<Span> spans_between(std::vector<Crossing>& crossings, int width) {
  std::sort(crossings.begin(), crossings.end(), [](const Crossing& a, const Crossing& b) {
    return std::tie(a.from.y, a.from.x) < std::tie(b.from.y, b.from.x);
  });
  std::vector<Span> spans;
  int winding = 0;
  bool inside = false;
  for (std::size_t k = 0; k < crossings.size(); ++k) {
    const Int3 next = {std::clamp(crossings[k].from.x + 1, 0, width), crossings[k].from.y,
                       crossings[k].from.z};
    winding += crossings[k].enters ? 1 : -1;
    if (k + 1 < crossings.size() && crossings[k + 1].from == crossings[k].from) {
      continue;
    }
    if (winding > 0 && !inside) {
      spans.push_back({next, 0, 0});
    } else if (winding <= 0 && inside) {
      spans.back().length = next.x - spans.back().start.x;
    }
    inside = winding > 0;
  }
  std::erase_if(spans, [](const Span& span) { return span.length == 0; });
  return spans;
}

void keep_nearest(std::vector<Cut>& cuts) {
  std::sort(cuts.begin(), cuts.end(), [](const Cut& a, const Cut& b) {
    return std::tie(a.node, a.link, a.fraction, a.patch) < std::tie(b.node, b.link, b.fraction, b.patch);
  });
  const auto same_link = [](const Cut& a, const Cut& b) { return a.node == b.node && a.link == b.link; };
  cuts.erase(std::unique(cuts.begin(), cuts.end(), same_link), cuts.end());
}

}  // namespace

Voxels::Voxels(const Region& region, const Grid& grid, std::vector<Int3> links, Planes planes)
    : grid_(grid), links_(std::move(links)), owned_(planes) {
  std::vector<Int3> forward;
  for (std::size_t link = 1; link < links_.size(); link += 2) {
    forward.push_back(links_[link]);
  }
  const std::vector<Crossing> crossings = region.crossings(grid, forward, {planes.first - 1, planes.end + 1});
  find_spans(crossings);
  find_cuts(crossings);
}

void Voxels::find_spans(const std::vector<Crossing>& crossings) {
  std::vector<std::vector<Crossing>> along_x(grid_.size.z);
  for (const Crossing& crossing : crossings) {
    if (const Int3& from = crossing.from;
        crossing.link == 0 && from.z >= 0 && from.z < grid_.size.z && from.y >= 0 && from.y < grid_.size.y) {
      along_x[crossing.from.z].push_back(crossing);
    }
  }
  std::vector<std::vector<Span>> found(grid_.size.z);
#pragma omp parallel for schedule(dynamic)
  for (int z = 0; z < grid_.size.z; ++z) {
    found[z] = spans_between(along_x[z], grid_.size.x);
  }
  for (const std::vector<Span>& in_plane : found) {
    plane_starts_.push_back(spans_.size());
    for (const Span& span : in_plane) {
      if (span.length > most_nodes - count_) {
        throw ResourceError("more than a billion fluid nodes; use a larger grid.spacing");
      }
      spans_.push_back({span.start, span.length, count_});
      count_ += span.length;
    }
  }
  plane_starts_.push_back(spans_.size());
}

void Voxels::find_cuts(const std::vector<Crossing>& crossings) {
  const auto on_grid = [&](const Int3& place) {
    return grid_.wrapped(place) == place && grid_.sides_passed(place) == 0;
  };
  // Each crossing is seen from both ends of its link: entry 2k from the start of k, 2k + 1 from its end.
  const auto end_of = [&](std::size_t entry) {
    const Crossing& crossing = crossings[entry / 2];
    const Int3 place = entry % 2 == 0 ? crossing.from : crossing.from + links_[2 * crossing.link + 1];
    // Only a link with an end on the grid joins two of its nodes, perhaps across a periodic side.
    const Int3 to = crossing.from + links_[2 * crossing.link + 1];
    return on_grid(crossing.from) || on_grid(to) ? grid_.wrapped(place) : Int3{-1, -1, -1};
  };
  std::vector<std::vector<std::size_t>> entries(grid_.size.z);
  for (std::size_t entry = 0; entry < 2 * crossings.size(); ++entry) {
    if (const int z = end_of(entry).z; z >= owned_.first && z < owned_.end) {
      entries[z].push_back(entry);
    }
  }
  std::vector<std::vector<Cut>> found(grid_.size.z);
#pragma omp parallel for schedule(dynamic)
  for (int z = owned_.first; z < owned_.end; ++z) {
    for (const std::size_t entry : entries[z]) {
      const Crossing& crossing = crossings[entry / 2];
      if (const NodeId node = find(end_of(entry)); node != no_node) {
        const float fraction = entry % 2 == 0 ? crossing.fraction : 1 - crossing.fraction;
        const auto link = static_cast<std::uint8_t>(2 * crossing.link + 1 + entry % 2);
        found[z].push_back({node, fraction, crossing.patch, link});
      }
    }
    add_border_cuts(z, found[z]);
    keep_nearest(found[z]);
  }
  for (const std::vector<Cut>& in_plane : found) {
    cuts_.insert(cuts_.end(), in_plane.begin(), in_plane.end());
  }
}

// Links that leave the grid, or that wrap round into something solid which the other side does not show.
void Voxels::add_border_cuts(int z, std::vector<Cut>& cuts) const {
  const auto at_border = [&](int axis, int index) {
    return grid_.size[axis] > 1 && (index == 0 || index == grid_.size[axis] - 1);
  };
  for (const Span& span : plane(z)) {
    const int stride = at_border(1, span.start.y) || at_border(2, z) ? 1 : std::max(span.length - 1, 1);
    for (int x = 0; x < span.length; x += stride) {
      for (std::size_t link = 1; link < links_.size(); ++link) {
        const Int3 target = span.start + Int3{x, 0, 0} + links_[link];
        const unsigned sides = grid_.sides_passed(target);
        Cut cut = {span.first + x, 1, border_patch, static_cast<std::uint8_t>(link)};
        for (int side = 0; side < 6; ++side) {
          cut.fraction =
              (sides >> side & 1) != 0 ? std::min(cut.fraction, grid_.border_fractions[side]) : cut.fraction;
        }
        if (sides != 0) {
          cuts.push_back(cut);
        } else if (grid_.wrapped(target) != target && find(target) == no_node) {
          cuts.push_back({cut.node, 1, wall_patch, cut.link});
        }
      }
    }
  }
}

std::span<const Span> Voxels::plane(int z) const {
  if (z < 0 || z >= grid_.size.z) {
    return {};
  }
  return {spans_.data() + plane_starts_[z], spans_.data() + plane_starts_[z + 1]};
}

NodeId Voxels::first_in_plane(int z) const {
  return plane_starts_[z] < spans_.size() ? spans_[plane_starts_[z]].first : count_;
}

const Span* Voxels::span_at(Int3& place) const {
  place = grid_.wrapped(place);
  const std::span<const Span> spans = plane(place.z);
  const auto found = std::partition_point(spans.begin(), spans.end(), [&](const Span& span) {
    return span.start.y != place.y ? span.start.y < place.y : span.start.x + span.length <= place.x;
  });
  const bool holds = found != spans.end() && found->start.y == place.y && found->start.x <= place.x;
  return holds ? &*found : nullptr;
}

NodeId Voxels::find(Int3 place) const {
  const Span* span = span_at(place);
  return span == nullptr ? no_node : span->first + (place.x - span->start.x);
}

const Span& Voxels::span_of(NodeId node) const {
  return *std::partition_point(spans_.begin(), spans_.end(),
                               [&](const Span& span) { return span.first + span.length <= node; });
}

Int3 Voxels::place(NodeId node) const {
  const Span& span = span_of(node);
  return span.start + Int3{node - span.first, 0, 0};
}

std::span<const Cut> Voxels::cuts_from(NodeId node) const {
  const auto first =
      std::partition_point(cuts_.begin(), cuts_.end(), [&](const Cut& cut) { return cut.node < node; });
  return {first, std::find_if(first, cuts_.end(), [&](const Cut& cut) { return cut.node != node; })};
}

std::uint32_t Voxels::cut_links(NodeId node) const {
  std::uint32_t bits = 0;
  for (const Cut& cut : cuts_from(node)) {
    bits |= 1U << cut.link;
  }
  return bits;
}

}  // namespace bruit::geometry
