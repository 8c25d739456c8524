// The fluid nodes of a grid, numbered in grid order, and the links on which they meet a boundary.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/grid.hpp"
#include "geometry/shape.hpp"

namespace bruit::geometry {

// A node's number within one part of the domain.
using NodeId = std::int32_t;
inline constexpr NodeId no_node = -1;
// Twice this, with padding, still fits a NodeId.
inline constexpr NodeId most_nodes = 1'000'000'000;

// Fluid nodes next to each other along x.
struct Span {
  Int3 start;
  int length = 0;
  NodeId first = 0;
};

// The patch of a link that leaves the grid.
inline constexpr std::uint16_t border_patch = 0xffff;
// Those of a link that leaves its level, for the coarser one or for the finer.
inline constexpr std::uint16_t coarser_patch = 0xfffe;
inline constexpr std::uint16_t finer_patch = 0xfffd;

// The first boundary that a node meets along a link.
struct Cut {
  NodeId node = 0;
  float fraction = 0;
  std::uint16_t patch = 0;
  std::uint8_t link = 0;

  bool leaves_level() const { return patch == coarser_patch || patch == finer_patch; }
};

// A grid's layers from `first` up to but not including `end`.
struct Layers {
  int first = 0;
  int end = 0;
};

// Much quicker than finding the voxels.
std::vector<std::int64_t> count_nodes(const Region& region, const Grid& grid, Layers layers, Clip clip = {});

class Voxels {
 public:
  // Streaming needs one, and interpolation next to a wall three.
  static constexpr int ghost_layers = 3;

  // `links` start with the link to the node itself, then (1, 0, 0), and go on in opposite pairs.
  // The part owns the nodes in its layers. Ghosts are numbered before and after them, also across a periodic
  // side.
  Voxels(const Region& region, const Grid& grid, std::vector<Int3> links, Layers owned, Clip clip = {});
  Voxels(const Region& region, const Grid& grid, std::vector<Int3> links)
      : Voxels(region, grid, std::move(links), {0, grid.layers()}) {}

  const Grid& grid() const { return grid_; }
  const std::vector<Int3>& links() const { return links_; }
  const Layers& owned() const { return owned_; }
  // Layers count on past a periodic side, and those that are not held are left out.
  std::span<const Span> spans_in(Layers layers) const;
  NodeId first_in_layer(int layer) const;
  std::span<const Span> spans() const { return spans_in(owned_); }

  NodeId count() const { return count_; }  // with ghosts
  NodeId first_owned() const { return first_in_layer(owned_.first); }
  NodeId end_owned() const { return first_in_layer(owned_.end); }
  bool owns(NodeId node) const { return node >= first_owned() && node < end_owned(); }

  // Periodic sides wrap around.
  const Span* span_at(Int3& place) const;
  NodeId find(Int3 place) const;
  const Span& span_of(NodeId node) const;
  Int3 place(NodeId node) const;
  Vec3 position(NodeId node) const { return grid_.position(place(node)); }

  // Of owned nodes, in order of node and link. Two fluid nodes with a thin wall between both have a cut.
  std::span<const Cut> cuts() const { return cuts_between(first_owned(), end_owned()); }
  // These also know ghosts, except for the outermost.
  std::span<const Cut> cuts_between(NodeId first, NodeId end) const;
  std::span<const Cut> cuts_from(NodeId node) const;
  // Bit i is set if link i is cut.
  std::uint32_t cut_links(NodeId node) const;
  bool touches_opening(NodeId node) const;
  // A node in a crevice may be sealed off, and would swell if it were fed.
  bool is_well_joined(NodeId node) const;

  // Calls visit(node, place) for the nodes within `bounds`, which are in space. Ghosts are visited too.
  template <class Visit>
  void for_each_within(const Bounds& bounds, Visit visit) const {
    const Vec3 low = grid_.to_grid(bounds.low);
    const Vec3 high = grid_.to_grid(bounds.high);
    const int axis = grid_.layer_axis();
    for (const Span& span : spans_in({static_cast<int>(low[axis]), static_cast<int>(high[axis] + 1)})) {
      if (span.start.y < low.y || span.start.y > high.y) {
        continue;
      }
      const int end = span.start.x + span.length;
      for (int x = std::max(span.start.x, static_cast<int>(low.x)); x < end && x <= high.x; ++x) {
        visit(span.first + (x - span.start.x), Int3{x, span.start.y, span.start.z});
      }
    }
  }

 private:
  int held_layer(const Int3& place) const;
  std::vector<Crossing> find_crossings(const Region& region, Clip clip) const;
  void find_spans(const std::vector<Crossing>& crossings, Clip clip);
  void add_border_cuts(int layer, std::vector<Cut>& cuts) const;
  void add_level_cuts(int layer, Clip clip, std::vector<Cut>& cuts) const;
  void find_cuts(const std::vector<Crossing>& crossings, Clip clip);

  Grid grid_;
  std::vector<Int3> links_;
  Layers owned_;
  Layers held_;  // no layer twice
  std::vector<Span> spans_;
  std::vector<std::size_t> layer_starts_;  // into spans_, for each held layer and one more
  std::vector<Cut> cuts_;
  NodeId count_ = 0;
};

}  // namespace bruit::geometry
