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
    // A row that a level does not hold may lack some of its crossings.
    if (k > 0 && crossings[k - 1].from.y != next.y) {
      winding = 0;
      inside = false;
    }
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

// The parts of the spans that are among the cells, or else those that are not.
std::vector<Span> clipped(const std::vector<Span>& spans, const Cells& cells, bool keeps_cells) {
  std::vector<Span> kept;
  for (const Span& span : spans) {
    int x = span.start.x;
    const auto pass_to = [&](int end, bool keeps) {
      end = std::clamp(end, x, span.start.x + span.length);
      if (keeps && end > x) {
        kept.push_back({{x, span.start.y, span.start.z}, end - x, 0});
      }
      x = end;
    };
    for (const Cells::Run& run : cells.row(span.start.y, span.start.z)) {
      pass_to(run.first, !keeps_cells);
      pass_to(run.end, keeps_cells);
    }
    pass_to(span.start.x + span.length, !keeps_cells);
  }
  return kept;
}

void keep_nearest(std::vector<Cut>& cuts) {
  std::sort(cuts.begin(), cuts.end(), [](const Cut& a, const Cut& b) {
    return std::tie(a.node, a.link, a.fraction, a.patch) < std::tie(b.node, b.link, b.fraction, b.patch);
  });
  const auto same_link = [](const Cut& a, const Cut& b) { return a.node == b.node && a.link == b.link; };
  cuts.erase(std::unique(cuts.begin(), cuts.end(), same_link), cuts.end());
}

// For each of the grid's layers; only rows whose places are wanted.
template <class IsWanted>
std::vector<std::vector<Span>> spans_by_layer(const std::vector<Crossing>& crossings, const Grid& grid,
                                              Clip clip, IsWanted is_wanted) {
  std::vector<std::vector<Crossing>> along_x(grid.layers());
  for (const Crossing& crossing : crossings) {
    if (const Int3& from = crossing.from; crossing.link == 0 && from.z >= 0 && from.z < grid.size.z &&
                                          from.y >= 0 && from.y < grid.size.y && is_wanted(from)) {
      along_x[from[grid.layer_axis()]].push_back(crossing);
    }
  }
  std::vector<std::vector<Span>> found(along_x.size());
#pragma omp parallel for schedule(dynamic)
  for (int layer = 0; layer < grid.layers(); ++layer) {
    found[layer] = spans_between(along_x[layer], grid.size.x);
    for (const Cells* cells : {clip.within, clip.without}) {
      if (cells != nullptr) {
        found[layer] = clipped(found[layer], *cells, cells == clip.within);
      }
    }
  }
  return found;
}

Layers with_ghosts(const Grid& grid, Layers owned) {
  constexpr int depth = Voxels::ghost_layers;
  if (!grid.periodic[grid.layer_axis()]) {
    return {std::max(owned.first - depth, 0), std::min(owned.end + depth, grid.layers())};
  }
  const int others = grid.layers() - (owned.end - owned.first);
  return {owned.first - std::min(depth, others / 2), owned.end + std::min(depth, (others + 1) / 2)};
}

}  // namespace

std::vector<std::int64_t> count_nodes(const Region& region, const Grid& grid, Layers layers, Clip clip) {
  const std::vector<Int3> along_x = {{1, 0, 0}};
  const Planes planes = grid.layer_axis() == 2 ? Planes{layers.first, layers.end, clip.within} : Planes{0, 1};
  const std::vector<std::vector<Span>> spans =
      spans_by_layer(region.crossings(grid, along_x, planes), grid, clip, [](const Int3&) { return true; });
  std::vector<std::int64_t> counts(layers.end - layers.first);
  for (int layer = layers.first; layer < layers.end; ++layer) {
    for (const Span& span : spans[layer]) {
      counts[layer - layers.first] += span.length;
    }
  }
  return counts;
}

Voxels::Voxels(const Region& region, const Grid& grid, std::vector<Int3> links, Layers owned, Clip clip)
    : grid_(grid), links_(std::move(links)), owned_(owned), held_(with_ghosts(grid, owned)) {
  const std::vector<Crossing> crossings = find_crossings(region, clip);
  find_spans(crossings, clip);
  find_cuts(crossings, clip);
}

// Counted as held_ is. It is outside held_ if the place's layer is not held.
int Voxels::held_layer(const Int3& place) const {
  const int layer = place[grid_.layer_axis()];
  if (!grid_.periodic[grid_.layer_axis()] || layer < 0) {
    return layer < 0 ? held_.end : layer;
  }
  return layer + (layer < held_.first ? grid_.layers() : layer >= held_.end ? -grid_.layers() : 0);
}

std::vector<Crossing> Voxels::find_crossings(const Region& region, Clip clip) const {
  std::vector<Int3> forward;
  for (std::size_t link = 1; link < links_.size(); link += 2) {
    forward.push_back(links_[link]);
  }
  const auto around = [&](int first, int end) {
    return region.crossings(grid_, forward, {first - 1, end + 1, clip.within});
  };
  const int planes = grid_.size.z;
  if (grid_.layer_axis() != 2 || held_.end - held_.first > planes - 2) {
    return around(0, planes);
  }
  if (held_.first >= 0 && held_.end <= planes) {
    return around(held_.first, held_.end);
  }
  std::vector<Crossing> crossings = around(0, held_.end % planes);
  const std::vector<Crossing> beyond = around((held_.first + planes) % planes, planes);
  crossings.insert(crossings.end(), beyond.begin(), beyond.end());
  return crossings;
}

void Voxels::find_spans(const std::vector<Crossing>& crossings, Clip clip) {
  const std::vector<std::vector<Span>> found = spans_by_layer(crossings, grid_, clip, [&](const Int3& place) {
    return held_layer(place) >= held_.first && held_layer(place) < held_.end;
  });
  for (int layer = held_.first; layer < held_.end; ++layer) {
    layer_starts_.push_back(spans_.size());
    for (const Span& span : found[(layer + grid_.layers()) % grid_.layers()]) {
      if (span.length > most_nodes - count_) {
        throw ResourceError(
            "more than a billion fluid nodes in one part; use a larger grid.spacing, or more parts");
      }
      spans_.push_back({span.start, span.length, count_});
      count_ += span.length;
    }
  }
  layer_starts_.push_back(spans_.size());
}

void Voxels::find_cuts(const std::vector<Crossing>& crossings, Clip clip) {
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
  const int held = held_.end - held_.first;
  std::vector<std::vector<std::size_t>> entries(held);
  for (std::size_t entry = 0; entry < 2 * crossings.size(); ++entry) {
    if (const int k = held_layer(end_of(entry)) - held_.first; k >= 0 && k < held) {
      entries[k].push_back(entry);
    }
  }
  std::vector<std::vector<Cut>> found(held);
#pragma omp parallel for schedule(dynamic)
  for (int k = 0; k < held; ++k) {
    for (const std::size_t entry : entries[k]) {
      const Crossing& crossing = crossings[entry / 2];
      if (const NodeId node = find(end_of(entry)); node != no_node) {
        const float fraction = entry % 2 == 0 ? crossing.fraction : 1 - crossing.fraction;
        const auto link = static_cast<std::uint8_t>(2 * crossing.link + 1 + entry % 2);
        found[k].push_back({node, fraction, crossing.patch, link});
      }
    }
    add_border_cuts(held_.first + k, found[k]);
    add_level_cuts(held_.first + k, clip, found[k]);
    keep_nearest(found[k]);
  }
  for (const std::vector<Cut>& in_layer : found) {
    cuts_.insert(cuts_.end(), in_layer.begin(), in_layer.end());
  }
}

// Links that leave the grid, or that wrap round into something solid which the other side does not show.
void Voxels::add_border_cuts(int layer, std::vector<Cut>& cuts) const {
  const auto at_border = [&](int axis, int index) {
    return grid_.size[axis] > 1 && (index == 0 || index == grid_.size[axis] - 1);
  };
  for (const Span& span : spans_in({layer, layer + 1})) {
    const int stride =
        at_border(1, span.start.y) || at_border(2, span.start.z) ? 1 : std::max(span.length - 1, 1);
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

// They come at the far end of their links, so any wall on the way comes first.
void Voxels::add_level_cuts(int layer, Clip clip, std::vector<Cut>& cuts) const {
  if (clip.within == nullptr && clip.without == nullptr) {
    return;
  }
  for (const Span& span : spans_in({layer, layer + 1})) {
    for (std::size_t link = 1; link < links_.size(); ++link) {
      const std::vector<Span> targets = {{span.start + links_[link], span.length, 0}};
      for (const auto& [cells, patch] :
           {std::pair(clip.within, coarser_patch), {clip.without, finer_patch}}) {
        for (const Span& beyond :
             cells == nullptr ? std::vector<Span>() : clipped(targets, *cells, patch == finer_patch)) {
          for (int x = 0; x < beyond.length; ++x) {
            cuts.push_back({span.first + beyond.start.x + x - targets[0].start.x, 1, patch,
                            static_cast<std::uint8_t>(link)});
          }
        }
      }
    }
  }
}

std::span<const Span> Voxels::spans_in(Layers layers) const {
  const auto start = [&](int layer) {
    return spans_.data() + layer_starts_[std::clamp(layer, held_.first, held_.end) - held_.first];
  };
  return {start(layers.first), start(layers.end)};
}

NodeId Voxels::first_in_layer(int layer) const {
  const std::span<const Span> rest = spans_in({std::min(layer, held_.end), held_.end});
  return rest.empty() ? count_ : rest[0].first;
}

const Span* Voxels::span_at(Int3& place) const {
  place = grid_.wrapped(place);
  const int layer = held_layer(place);
  const std::span<const Span> spans = spans_in({layer, layer + 1});
  const auto found = std::partition_point(spans.begin(), spans.end(), [&](const Span& span) {
    return span.start.y != place.y ? span.start.y < place.y : span.start.x + span.length <= place.x;
  });
  const bool holds = found != spans.end() && found->start.z == place.z && found->start.y == place.y &&
                     found->start.x <= place.x;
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

std::span<const Cut> Voxels::cuts_between(NodeId first, NodeId end) const {
  return {std::ranges::lower_bound(cuts_, first, {}, &Cut::node),
          std::ranges::lower_bound(cuts_, end, {}, &Cut::node)};
}

std::span<const Cut> Voxels::cuts_from(NodeId node) const {
  const auto first =
      std::partition_point(cuts_.begin(), cuts_.end(), [&](const Cut& cut) { return cut.node < node; });
  return {first, std::find_if(first, cuts_.end(), [&](const Cut& cut) { return cut.node != node; })};
}

bool Voxels::touches_opening(NodeId node) const {
  return std::ranges::any_of(cuts_from(node), [](const Cut& cut) { return cut.patch != wall_patch; });
}

bool Voxels::is_well_joined(NodeId node) const {
  const std::uint32_t cut = cut_links(node);
  int open = 0;
  for (std::size_t link = 1; link < links_.size(); ++link) {
    // The corner links of D3Q27 carry next to nothing.
    const bool counts = links_.size() < 27 || dot(links_[link], links_[link]) < 3;
    open += counts && (cut >> link & 1) == 0 ? 1 : 0;
  }
  return open >= 3;
}

std::uint32_t Voxels::cut_links(NodeId node) const {
  std::uint32_t bits = 0;
  for (const Cut& cut : cuts_from(node)) {
    bits |= 1U << cut.link;
  }
  return bits;
}

}  // namespace bruit::geometry
