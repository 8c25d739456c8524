#include "blocks/split_grid.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "blocks/block_grid.hpp"
#include "core/error.hpp"

namespace bruit::blocks {
namespace {

// With both ends.
std::vector<int> cuts_of(int cells, int pieces, int unit) {
  std::vector<int> cuts(pieces + 1);
  for (int k = 0; k <= pieces; ++k) {
    cuts[k] = unit * static_cast<int>((std::int64_t{1} * k * (cells / unit) + pieces / 2) / pieces);
  }
  return cuts;
}

struct Cuts {
  std::vector<int> i;
  std::vector<int> j;
  int first_piece = 0;

  int piece(int a, int b) const { return first_piece + b * (static_cast<int>(i.size()) - 1) + a; }

  // The part of a stretch that starts `done` edges along it, and ends with it or at the next cut.
  Stretch part(const Stretch& whole, int done) const {
    const bool along_i = runs_along_i(whole.side);
    const std::vector<int>& along = along_i ? i : j;
    const bool rises = whole.last > whole.first;
    const int node = whole.first + (rises ? done : -done);
    const int k = std::upper_bound(along.begin(), along.end(), rises ? node : node - 1) - along.begin() - 1;
    const bool is_low = whole.side == BlockSide::i_low || whole.side == BlockSide::j_low;
    const int across = is_low ? 0 : static_cast<int>((along_i ? j : i).size()) - 2;
    return {along_i ? piece(k, across) : piece(across, k), whole.side, node - along[k],
            std::clamp(whole.last, along[k], along[k + 1]) - along[k]};
  }
};

int edges_in(const Stretch& stretch) {
  return std::abs(stretch.last - stretch.first);
}

Stretch shortened(Stretch stretch, int edges) {
  stretch.last = stretch.first + (stretch.last > stretch.first ? edges : -edges);
  return stretch;
}

void add_pieces(BlockGrid& split, const Block& block, const Cuts& cuts) {
  for (int b = 0; b + 1 < std::ssize(cuts.j); ++b) {
    for (int a = 0; a + 1 < std::ssize(cuts.i); ++a) {
      const int columns = cuts.i[a + 1] - cuts.i[a];
      const int rows = cuts.j[b + 1] - cuts.j[b];
      Block& piece = split.blocks.emplace_back(Block{columns + 1, rows + 1, {}, {}});
      for (const auto axis : {&Block::x, &Block::y}) {
        (piece.*axis).reserve(std::size_t{1} * piece.ni * piece.nj);
        for (int j = cuts.j[b]; j <= cuts.j[b + 1]; ++j) {
          const double* row = &(block.*axis)[std::size_t{1} * j * block.ni + cuts.i[a]];
          (piece.*axis).insert((piece.*axis).end(), row, row + piece.ni);
        }
      }
      if (a > 0) {
        split.connections.push_back({{cuts.piece(a - 1, b), BlockSide::i_high, 0, rows},
                                     {cuts.piece(a, b), BlockSide::i_low, 0, rows},
                                     {}});
      }
      if (b > 0) {
        split.connections.push_back({{cuts.piece(a, b - 1), BlockSide::j_high, 0, columns},
                                     {cuts.piece(a, b), BlockSide::j_low, 0, columns},
                                     {}});
      }
    }
  }
}

}  // namespace

int coarsening_factor(const BlockGrid& grid) {
  int bits = 0;
  for (const Block& block : grid.blocks) {
    bits |= (block.ni - 1) | (block.nj - 1);
  }
  for (const Connection& connection : grid.connections) {
    bits |= connection.from.first | connection.from.last | connection.to.first | connection.to.last;
  }
  for (const Patch& patch : grid.patches) {
    for (const Stretch& stretch : patch.stretches) {
      bits |= stretch.first | stretch.last;
    }
  }
  return bits & -bits;
}

BlockGrid split_grid(const BlockGrid& grid, int pieces_i, int pieces_j) {
  int unit = coarsening_factor(grid);
  for (std::size_t b = 0; b < grid.blocks.size(); ++b) {
    const int columns = grid.blocks[b].ni - 1;
    const int rows = grid.blocks[b].nj - 1;
    if (pieces_i < 1 || pieces_j < 1 || pieces_i > columns || pieces_j > rows) {
      throw InputError(
          fmt::format("block {} has {} x {} cells and cannot be cut into {} x {} pieces. Ask for "
                      "at least one each way, and no more than it has cells.",
                      b + 1, columns, rows, pieces_i, pieces_j));
    }
    while (columns / unit < pieces_i || rows / unit < pieces_j) {
      unit /= 2;
    }
  }
  BlockGrid split;
  std::vector<Cuts> cuts;
  for (const Block& block : grid.blocks) {
    cuts.push_back({cuts_of(block.ni - 1, pieces_i, unit), cuts_of(block.nj - 1, pieces_j, unit),
                    static_cast<int>(split.blocks.size())});
    add_pieces(split, block, cuts.back());
  }
  for (const Connection& connection : grid.connections) {
    for (int done = 0; done < edges_in(connection.from);) {
      const Stretch from = cuts[connection.from.block].part(connection.from, done);
      const Stretch to = cuts[connection.to.block].part(connection.to, done);
      const int edges = std::min(edges_in(from), edges_in(to));
      split.connections.push_back({shortened(from, edges), shortened(to, edges), connection.shift});
      done += edges;
    }
  }
  for (const Patch& patch : grid.patches) {
    std::vector<Stretch> parts;
    for (const Stretch& stretch : patch.stretches) {
      for (int done = 0; done < edges_in(stretch); done += edges_in(parts.back())) {
        parts.push_back(cuts[stretch.block].part(stretch, done));
      }
    }
    split.patches.push_back({patch.name, patch.kind, std::move(parts)});
  }
  return split;
}

}  // namespace bruit::blocks
