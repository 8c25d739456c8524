#include "steady/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "core/disjoint_sets.hpp"

namespace bruit::steady {
namespace {

// A node in one word, which sorts as the grid's nodes do.
struct Node {
  static constexpr int bits = 20;
  static constexpr int flags = 4;
  static constexpr std::uint64_t shown = 8;  // below it, bit a is set if the link along axis a is cut
  static_assert(geometry::largest_grid_side <= 1 << bits);

  std::uint64_t word = 0;

  static std::uint64_t key_of(const Int3& place) {
    return (static_cast<std::uint64_t>(place.z) << bits | place.y) << bits | place.x;
  }
  std::uint64_t key() const { return word >> flags; }
  Int3 place() const {
    const auto along = [this](int axis) {
      return static_cast<int>(key() >> axis * bits) & ((1 << bits) - 1);
    };
    return {along(0), along(1), along(2)};
  }
  bool is_shown() const { return (word & shown) != 0; }
  bool is_cut(int axis) const { return (word >> axis & 1) != 0; }
};

constexpr int axis_links = 6;

// The nodes of all parts.
class WholeLevel {
 public:
  WholeLevel(const lbm::Solver& solver, const geometry::Nest& nest, int level) {
    const geometry::Voxels& voxels = solver.level(level).voxels();
    const std::vector<bool> unshown = nest.unshown(level, voxels, std::vector<bool>(voxels.count()));
    for (const geometry::Span& span : voxels.spans()) {
      for (int k = 0; k < span.length; ++k) {
        nodes.push_back({Node::key_of(span.start + Int3{k, 0, 0}) << Node::flags |
                         (unshown[span.first + k] ? 0 : Node::shown)});
      }
    }
    first_own = static_cast<int>(solver.team().count_before(std::ssize(nodes)));
    for (geometry::Cut cut : voxels.cuts()) {
      cut.node -= voxels.first_owned();
      if (cut.link <= axis_links) {
        nodes[cut.node].word |= cut.link % 2 == 1 ? 1U << cut.link / 2 : 0;
        cut.node += first_own;
        cuts.push_back(cut);
      }
    }
    nodes = solver.team().joined(std::move(nodes));
    cuts = solver.team().joined(std::move(cuts));
    blocks.assign(nodes.size(), -1);
  }

  int block_at(const Int3& place) const {
    const auto found = std::ranges::lower_bound(nodes, Node::key_of(place), {}, &Node::key);
    return found != nodes.end() && found->place() == place && found->is_shown()
               ? blocks[found - nodes.begin()]
               : -1;
  }

  // Calls visit(node, next, axis) for each link along an axis that is not cut.
  template <class Visit>
  void for_each_link(Visit visit) const {
    const int count = static_cast<int>(nodes.size());
    Int3 next;
    for (int node = 0; node < count; ++node) {
      for (int axis = 0; axis < 3; ++axis) {
        const std::uint64_t wanted = nodes[node].key() + (std::uint64_t{1} << axis * Node::bits);
        while (next[axis] + 1 < count && nodes[next[axis]].key() < wanted) {
          ++next[axis];
        }
        if (!nodes[node].is_cut(axis) && nodes[next[axis]].key() == wanted) {
          visit(node, next[axis], axis);
        }
      }
    }
  }

  std::vector<Node> nodes;
  std::vector<geometry::Cut> cuts;  // along the axes
  std::vector<int> blocks;
  int first_own = 0;
};

void add_blocks(Blocks& found, WholeLevel& level, int index, int size) {
  DisjointSets sets(level.nodes.size());
  level.for_each_link([&](int node, int next, int axis) {
    if (level.nodes[node].is_shown() && level.nodes[next].is_shown() &&
        level.nodes[next].place()[axis] % size != 0) {
      sets.join(next, node);
    }
  });
  const std::size_t first = found.blocks.size();
  const double cell = std::ldexp(1, -index);
  for (std::size_t node = 0; node < level.nodes.size(); ++node) {
    if (level.nodes[node].is_shown()) {
      int& number = level.blocks[sets.root(node)];
      if (number < 0) {
        number = static_cast<int>(found.blocks.size());
        found.blocks.push_back({{}, 0, cell});
      }
      level.blocks[node] = number;
      found.blocks[number].centre += position_of(level.nodes[node].place(), index);
      found.blocks[number].volume += 1;
    }
  }
  for (Block& block : std::span(found.blocks).subspan(first)) {
    block = {block.centre / block.volume, block.volume * cell * cell * cell, cell};
  }
}

// A node that is not shown follows the block that the other level has there. Beside the wall that level may
// have none, and it follows a neighbour's.
void label_overlap(std::vector<WholeLevel>& levels, int index) {
  WholeLevel& level = levels[index];
  for (std::size_t node = 0; node < level.nodes.size(); ++node) {
    int& block = level.blocks[node];
    const Int3 place = level.nodes[node].place();
    block = block < 0 && index > 0 ? levels[index - 1].block_at(place / 2) : block;
    for (int child = 0; child < 8 && block < 0 && index + 1 < std::ssize(levels); ++child) {
      block = levels[index + 1].block_at(place * 2 + Int3{child & 1, child >> 1 & 1, child >> 2});
    }
  }
  for (int round = 0; round < 2 && levels.size() > 1; ++round) {
    level.for_each_link([&](int node, int next, int) {
      if (std::min(level.blocks[node], level.blocks[next]) < 0) {
        level.blocks[node] = level.blocks[next] = std::max(level.blocks[node], level.blocks[next]);
      }
    });
  }
}

// The finer level gives those between two levels.
void add_faces(Blocks& found, const WholeLevel& level, int index) {
  const double cell = std::ldexp(1, -index);
  std::unordered_map<std::int64_t, std::size_t> numbers;
  level.for_each_link([&](int node, int next, int axis) {
    const auto [from, to] = std::minmax(level.blocks[node], level.blocks[next]);
    if (from >= 0 && from != to && found.blocks[to].cell == cell &&
        (level.nodes[node].is_shown() || level.nodes[next].is_shown())) {
      const auto [number, is_new] = numbers.try_emplace(std::int64_t{from} << 32 | to, found.faces.size());
      found.faces.insert(found.faces.end(), is_new ? 1 : 0, {from, to, {}});
      found.faces[number->second].area[axis] += (from == level.blocks[node] ? 1 : -1) * cell * cell;
    }
  });
  std::erase_if(found.faces, [](const Face& face) { return face.area == Vec3{}; });
}

void add_sides(Blocks& found, const WholeLevel& level, int index, const std::vector<Int3>& links) {
  const double cell = std::ldexp(1, -index);
  std::map<std::array<int, 3>, std::pair<Vec3, double>> hits;
  for (const geometry::Cut& cut : level.cuts) {
    if (level.nodes[cut.node].is_shown() && !cut.leaves_level()) {
      auto& [sum, count] = hits[{level.blocks[cut.node], cut.patch, cut.link}];
      sum += position_of(level.nodes[cut.node].place(), index) +
             links[cut.link].as<double>() * (cut.fraction * cell);
      count += 1;
    }
  }
  for (const auto& [key, hit] : hits) {
    const auto [block, patch, link] = key;
    found.sides.push_back({block, patch, links[link].as<double>() * (hit.second * cell * cell),
                           hit.first / hit.second - found.blocks[block].centre});
  }
}

// Leaves those that faces join into the largest whole, and gives each block's new number.
std::vector<int> drop_crevices(Blocks& found) {
  DisjointSets sets(found.blocks.size());
  for (const Face& face : found.faces) {
    sets.join(face.from, face.to);
  }
  std::vector<int> sizes(found.blocks.size());
  for (std::size_t block = 0; block < sizes.size(); ++block) {
    ++sizes[sets.root(block)];
  }
  const auto largest = static_cast<std::uint32_t>(std::ranges::max_element(sizes) - sizes.begin());
  std::vector<int> numbers(sizes.size(), -1);
  int kept = 0;
  for (std::size_t block = 0; block < sizes.size(); ++block) {
    if (sets.root(block) == largest) {
      found.blocks[kept] = found.blocks[block];
      numbers[block] = kept++;
    }
  }
  found.blocks.resize(kept);
  for (Face& face : found.faces) {
    face = {numbers[face.from], numbers[face.to], face.area};
  }
  for (Side& side : found.sides) {
    side.block = numbers[side.block];
  }
  std::erase_if(found.faces, [](const Face& face) { return face.from < 0; });
  std::erase_if(found.sides, [](const Side& side) { return side.block < 0; });
  return numbers;
}

}  // namespace

Vec3 position_of(const Int3& place, int level) {
  return (place.as<double>() + Vec3{0.5, 0.5, 0.5}) * std::ldexp(1, -level);
}

std::pair<Blocks, Labels> make_blocks(const lbm::Solver& solver, const geometry::Nest& nest, int size) {
  Blocks found;
  std::vector<WholeLevel> levels;
  for (int index = 0; index < solver.levels(); ++index) {
    add_blocks(found, levels.emplace_back(solver, nest, index), index, size);
  }
  for (int index = 0; index < solver.levels(); ++index) {
    label_overlap(levels, index);
    for (const int block : levels[index].blocks) {
      if (block >= 0) {
        found.blocks[block].room += std::ldexp(1, -2 * index);
      }
    }
    add_faces(found, levels[index], index);
    add_sides(found, levels[index], index, solver.voxels().links());
  }
  const std::vector<int> numbers = drop_crevices(found);
  Labels all;
  for (int index = 0; index < solver.levels(); ++index) {
    const WholeLevel& level = levels[index];
    std::vector<Label>& labels = all.emplace_back();
    for (int node = level.first_own; node < level.first_own + solver.level(index).nodes(); ++node) {
      labels.push_back(
          {level.blocks[node] < 0 ? -1 : numbers[level.blocks[node]], level.nodes[node].is_shown()});
    }
  }
  return {std::move(found), std::move(all)};
}

}  // namespace bruit::steady
