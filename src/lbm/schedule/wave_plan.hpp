// The order of work in a wavefront: several steps in one pass over memory.
//
// Nodes are cut into tiles. A tile may take step s + 1 once every tile that holds one of its neighbours
// has taken step s. The plan lists (tile, step) jobs so that each later step trails the one before by little
// more than that, and finds its populations still in the cache.
//
// Workers draw jobs in order from one counter, and a job waits only for jobs earlier in the list. The
// earliest unfinished job therefore has a running worker and nothing to wait for, so a wavefront cannot
// hang, however its workers are started or paused.
//
// Next to a cut between parts, a later step needs the neighbour's populations. Each stage therefore covers
// fewer tiles than the one before, and the rest take their steps plainly afterwards, with an exchange after
// each.
//
// A Neumann outlet's copies between two steps are jobs too. Each waits for the bundles that it touches, and
// they then wait for it.
#pragma once

#include <cstdint>
#include <vector>

#include "lbm/layout/slab.hpp"
#include "lbm/layout/tables.hpp"

namespace bruit::lbm {

struct alignas(16) Job {
  std::int32_t tile = 0;   // or -1 - k for the kth tile's worth of copied nodes, after that stage
  std::int32_t stage = 0;  // the step within the sweep, which starts on an even one
  // Finished jobs are counted for each stage and bundle of tiles. This one waits for these bundles.
  std::int32_t first_bundle = 0;
  std::int32_t last_bundle = -1;
};

struct Tiling {
  NodeId tile_size = 0;  // a multiple of group_size
  int bundle_size = 1;
  // For each tile, the first and last that hold a neighbour of one of its nodes.
  std::vector<std::int32_t> lowest;
  std::vector<std::int32_t> highest;
  std::vector<Job> copies = {};  // of any stage, in order of first_bundle
  int copied_nodes = 0;

  int tiles() const { return static_cast<int>(lowest.size()); }
  int bundles() const { return (tiles() + bundle_size - 1) / bundle_size; }
};

Tiling make_tiling(const LayoutTables& tables, int q, NodeId first, NodeId end, NodeId tile_size,
                   int bundle_size);

// In order of node, and padded with idle copies so that each GPU tile's worth is close together.
std::vector<CopiedNode> in_batches(std::vector<CopiedNode> copied);
// `copied` is in_batches().
void add_copies(Tiling& tiling, std::span<const CopiedNode> copied);

struct TileRange {
  int first = 0;
  int end = 0;
};

// The tiles that each stage can reach, in whole bundles. `inner` is Seams::inner, and `end` the part's.
std::vector<TileRange> stage_ranges(const Tiling& tiling, int stages, NodeRange inner, NodeId end);

// `slack` is how many more tiles a stage trails by than it must, so that its jobs seldom wait.
std::vector<Job> plan_wave(const Tiling& tiling, const std::vector<TileRange>& ranges, int slack);

// A CPU's cores have caches of their own, so a tile should take all its steps on one. The tiles are cut into
// slabs, and one worker takes a slab's whole wavefront, which narrows at both ends from stage to stage. The
// jobs that this leaves between slabs come last, and are drawn singly.
struct WavePlan {
  std::vector<Job> jobs;
  std::vector<std::uint32_t> batch_starts;  // on a CPU, a worker draws the jobs from one to the next
};

// For bundles of one tile.
WavePlan plan_slabs(const Tiling& tiling, const std::vector<TileRange>& ranges, int slabs);

}  // namespace bruit::lbm
