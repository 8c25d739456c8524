// Whether the fluid in a box joins its inlets to its outlets.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <set>

#include "case/text.hpp"
#include "models/box/grid.hpp"
#include "models/box/sides.hpp"

namespace bruit::box {
namespace {

using geometry::NodeId;
using Kind = Box::Boundary::Kind;
// The number of one of its runs, counted over all parts.
using Piece = std::int64_t;

// The connected pieces of the fluid, by union-find over runs along x. A node with cuts is a run of its own,
// so wherever two runs touch, the first node of one has an open link to the other.
class Pieces {
 public:
  Pieces(const geometry::Voxels& voxels, const Sides& sides, const parallel::Team& team)
      : voxels_(voxels), sides_(sides), team_(team) {
    std::ranges::transform(voxels.spans(), std::back_inserter(starts_), &geometry::Span::first);
    for (const geometry::Cut& cut : voxels.cuts()) {
      starts_.insert(starts_.end(), {cut.node, std::min(cut.node + 1, voxels.end_owned() - 1)});
    }
    std::ranges::sort(starts_);
    starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());
    first_run_ = team.count_before(std::ssize(starts_));
    parents_.resize(starts_.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    // Nothing flows along the nodes on a wall, which an obstacle that only touches it may leave in the fluid.
    std::ranges::transform(starts_, std::back_inserter(on_wall_),
                           [&](NodeId node) { return sides.is_on_wall(node); });
    join_parts(join_runs());
  }

  std::set<Piece> at_side(int side) {
    std::set<Piece> pieces;
    for (const NodeId node : sides_.nodes_at(side)) {
      if (!on_wall_[run_of(node)]) {
        pieces.insert(piece_of(run_of(node)));
      }
    }
    const std::vector<Piece> all = team_.joined(std::vector(pieces.begin(), pieces.end()));
    return {all.begin(), all.end()};
  }

  std::int64_t count() const {
    std::int64_t pieces = 0;
    for (std::size_t run = 0; run < parents_.size(); ++run) {
      pieces += parents_[run] == run && !on_wall_[run] ? 1 : 0;
    }
    return team_.count(pieces) - std::ssize(merged_);
  }

 private:
  // From a piece of one part to a node of another.
  struct Bridge {
    Piece from = 0;
    Int3 to;
  };

  std::vector<Bridge> join_runs() {
    std::vector<Bridge> bridges;
    for (std::size_t run = 0; run < starts_.size(); ++run) {
      const Int3 place = voxels_.place(starts_[run]);
      const std::uint32_t cut = voxels_.cut_links(starts_[run]);
      for (std::size_t link = 1; link < voxels_.links().size() && !on_wall_[run]; ++link) {
        const NodeId other =
            (cut >> link & 1) != 0 ? starts_[run] : voxels_.find(place + voxels_.links()[link]);
        if (!voxels_.owns(other)) {
          bridges.push_back({static_cast<Piece>(run), voxels_.place(other)});
        } else if (!on_wall_[run_of(other)]) {
          const std::size_t root = root_of(run_of(other));
          parents_[root_of(run)] = root;
        }
      }
    }
    for (Bridge& bridge : bridges) {
      bridge.from = piece_of(bridge.from);
    }
    return bridges;
  }

  void join_parts(const std::vector<Bridge>& bridges) {
    std::set<std::array<Piece, 2>> pairs;
    for (const Bridge& bridge : team_.joined(bridges)) {
      if (const NodeId node = voxels_.find(bridge.to); voxels_.owns(node) && !on_wall_[run_of(node)]) {
        pairs.insert({bridge.from, piece_of(run_of(node))});
      }
    }
    for (const std::array<Piece, 2>& pair : team_.joined(std::vector(pairs.begin(), pairs.end()))) {
      if (const Piece kept = whole_of(pair[1]); whole_of(pair[0]) != kept) {
        merged_[whole_of(pair[0])] = kept;
      }
    }
  }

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

  Piece whole_of(Piece piece) const {
    while (merged_.contains(piece)) {
      piece = merged_.at(piece);
    }
    return piece;
  }

  Piece piece_of(std::size_t run) { return whole_of(first_run_ + static_cast<Piece>(root_of(run))); }

  const geometry::Voxels& voxels_;
  const Sides& sides_;
  const parallel::Team& team_;
  Piece first_run_ = 0;
  std::vector<NodeId> starts_;
  std::vector<bool> on_wall_;
  std::vector<std::size_t> parents_;
  std::map<Piece, Piece> merged_;  // across parts
};

}  // namespace

bool check_passage(const Case& setup, const geometry::Voxels& voxels, const parallel::Team& team) {
  const Box& box = setup.box;
  const Sides sides(box, voxels, team);
  Pieces pieces(voxels, sides, team);
  std::set<Piece> drained;
  for (std::size_t k = 0; k < box.boundaries.size(); ++k) {
    if (box.boundaries[k].kind == Kind::outlet) {
      drained.merge(pieces.at_side(sides.side_of(k)));
    }
  }
  for (std::size_t k = 0; k < box.boundaries.size(); ++k) {
    const Box::Boundary& inlet = box.boundaries[k];
    if (inlet.kind != Kind::inlet) {
      continue;
    }
    const std::set<Piece> fed = pieces.at_side(sides.side_of(k));
    const auto open = std::ranges::count_if(fed, [&](Piece piece) { return drained.contains(piece); });
    // A pressure may stand over a dead end, but a flow would fill it for ever.
    if (open == 0 || (open < std::ssize(fed) && !inlet.pressure)) {
      const std::string key = "inlets." + toml_key(inlet.name);
      setup.refuse(key, fmt::format("{} is sealed off from every outlet; leave a way past the obstacles and "
                                    "through the lumen, or use a grid.spacing that resolves the gap",
                                    open == 0 ? "it" : "part of it"));
    }
  }
  return pieces.count() == 1;
}

}  // namespace bruit::box
