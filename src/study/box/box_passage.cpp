#include "study/box/box_passage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "case/text.hpp"
#include "core/error.hpp"
#include "study/box/box_sides.hpp"

namespace bruit::study {
namespace {

using geometry::NodeId;
using Kind = Box::Boundary::Kind;

// The connected pieces of the fluid, by union-find over runs along x. A node with cuts is a run of its own,
// so wherever two runs touch, the first node of one has an open link to the other.
class Pieces {
 public:
  Pieces(const geometry::Voxels& voxels, const BoxSides& sides) : sides_(sides) {
    std::ranges::transform(voxels.spans(), std::back_inserter(starts_), &geometry::Span::first);
    for (const geometry::Cut& cut : voxels.cuts()) {
      starts_.insert(starts_.end(), {cut.node, std::min(cut.node + 1, voxels.count() - 1)});
    }
    std::ranges::sort(starts_);
    starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());
    parents_.resize(starts_.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    // Nothing flows along the nodes on a wall, which an obstacle that only touches it may leave in the fluid.
    std::ranges::transform(starts_, std::back_inserter(on_wall_),
                           [&](NodeId node) { return sides.is_on_wall(node); });
    for (std::size_t run = 0; run < starts_.size(); ++run) {
      const Int3 place = voxels.place(starts_[run]);
      const std::uint32_t cut = voxels.cut_links(starts_[run]);
      for (std::size_t link = 1; link < voxels.links().size() && !on_wall_[run]; ++link) {
        const std::size_t other =
            (cut >> link & 1) != 0 ? run : run_of(voxels.find(place + voxels.links()[link]));
        if (!on_wall_[other]) {
          const std::size_t root = root_of(other);
          parents_[root_of(run)] = root;
        }
      }
    }
  }

  std::set<std::size_t> at_side(int side) {
    std::set<std::size_t> pieces;
    for (const NodeId node : sides_.nodes_at(side)) {
      if (!on_wall_[run_of(node)]) {
        pieces.insert(root_of(run_of(node)));
      }
    }
    return pieces;
  }

  int count() const {
    int pieces = 0;
    for (std::size_t run = 0; run < parents_.size(); ++run) {
      pieces += parents_[run] == run && !on_wall_[run] ? 1 : 0;
    }
    return pieces;
  }

 private:
  std::size_t run_of(NodeId node) const {
    return std::ranges::upper_bound(starts_, node) - starts_.begin() - 1;
  }

  std::size_t root_of(std::size_t run) {
    while (parents_[run] != run) {
      parents_[run] = parents_[parents_[run]];
      run = parents_[run];
    }
    return run;
  }

  const BoxSides& sides_;
  std::vector<NodeId> starts_;
  std::vector<bool> on_wall_;
  std::vector<std::size_t> parents_;
};

}  // namespace

bool check_passage(const Case& setup, const geometry::Voxels& voxels) {
  const Box& box = *setup.box;
  const BoxSides sides(box, voxels);
  Pieces pieces(voxels, sides);
  std::set<std::size_t> drained;
  for (const Box::Boundary& boundary : box.boundaries) {
    if (boundary.kind == Kind::outlet) {
      drained.merge(pieces.at_side(boundary.sides[0]));
    }
  }
  for (const Box::Boundary& inlet : box.boundaries) {
    if (inlet.kind != Kind::inlet) {
      continue;
    }
    const std::set<std::size_t> fed = pieces.at_side(inlet.sides[0]);
    const auto open = std::ranges::count_if(fed, [&](std::size_t piece) { return drained.contains(piece); });
    // A pressure may stand over a dead end, but a flow would fill it for ever.
    if (open == 0 || (open < std::ssize(fed) && !inlet.pressure)) {
      const std::string key = "inlets." + toml_key(inlet.name);
      throw InputError(fmt::format(
          "{}: {}: {} is sealed off from every outlet; leave a way past the obstacles and through the lumen, "
          "or use a grid.spacing that resolves the gap",
          setup.where(key), key, open == 0 ? "it" : "part of it"));
    }
  }
  return pieces.count() == 1;
}

}  // namespace bruit::study
