// From bare blocks and the boundaries that a user names to a whole grid.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "blocks/block_grid.hpp"

namespace bruit::blocks {

// Blocks and nodes count from 0. Requests with the same name form one patch.
struct PatchRequest {
  std::string name;
  PatchKind kind = PatchKind::wall;
  std::optional<int> block{};                 // may be left out if there is only one
  std::optional<BlockSide> side{};            // without it: all that remains, of the block if one is given
  std::optional<std::array<int, 2>> range{};  // parts any connection; without it: all that is not joined
  std::string origin{};                       // starts messages about it
};

// Checks the cells, joins the blocks, gives joined nodes the same coordinates, and turns periodic requests
// into connections, whatever their names. Throws InputError unless each edge has exactly one boundary.
BlockGrid complete_grid(std::vector<Block> blocks, const std::vector<PatchRequest>& requests);

}  // namespace bruit::blocks
