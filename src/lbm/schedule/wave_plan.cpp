#include "lbm/schedule/wave_plan.hpp"

#include <algorithm>

#include "lbm/schedule/wavefront.hpp"

namespace bruit::lbm {
namespace {

// The longest run of `allowed` tiles whose neighbours all lie in `done`.
TileRange longest_ready(const Tiling& tiling, TileRange done, TileRange allowed) {
  TileRange longest;
  int first = std::max(done.first, allowed.first);
  for (int tile = first; tile < std::min(done.end, allowed.end); ++tile) {
    if (tiling.lowest[tile] < done.first || tiling.highest[tile] >= done.end) {
      first = tile + 1;
    } else if (tile + 1 - first > longest.end - longest.first) {
      longest = {first, tile + 1};
    }
  }
  return longest;
}

}  // namespace

Tiling make_tiling(const LayoutTables& tables, int q, NodeId first, NodeId end, NodeId tile_size,
                   int bundle_size) {
  const int tiles = (end + tile_size - 1) / tile_size;
  Tiling tiling = {tile_size, bundle_size, std::vector<std::int32_t>(tiles),
                   std::vector<std::int32_t>(tiles)};
#pragma omp parallel for schedule(static, 64)
  for (int tile = 0; tile < tiles; ++tile) {
    NodeId low = tile * tile_size;
    NodeId high = low;
    for (NodeId node = std::max(low, first); node < std::min((tile + 1) * tile_size, end); ++node) {
      const Group& group = tables.groups[node / group_size];
      const int lane = node % group_size;
      const std::uint32_t cut = group.has_record(lane) ? tables.flags[group.record(lane)] : 0;
      const std::int32_t* offsets = &tables.segments[std::size_t{group.segment(lane)} * segment_length(q)];
      for (int link = 1; link < q; ++link) {
        const NodeId other =
            (cut >> link & 1) != 0 ? node : node + offsets[link - 1] - (link % 2 == 1 ? 0 : tables.stride);
        low = std::min(low, other);
        high = std::max(high, other);
      }
    }
    tiling.lowest[tile] = low / tile_size;
    tiling.highest[tile] = std::min(high / tile_size, tiles - 1);
  }
  return tiling;
}

std::vector<CopiedNode> in_batches(std::vector<CopiedNode> copied) {
  constexpr std::size_t batch = Wavefront::gpu_tile_size;
  constexpr NodeId reach = 4 * Wavefront::gpu_tile_size * Wavefront::gpu_bundle_size;
  std::ranges::sort(copied, {}, &CopiedNode::node);
  std::vector<CopiedNode> padded;
  for (const CopiedNode& next : copied) {
    while (padded.size() % batch != 0 && next.node > padded[padded.size() / batch * batch].node + reach) {
      padded.push_back(padded.back());
      padded.back().unknown = 0;
    }
    padded.push_back(next);
  }
  return padded;
}

void add_copies(Tiling& tiling, std::span<const CopiedNode> copied) {
  tiling.copied_nodes = static_cast<int>(copied.size());
  for (int k = 0; k < tiling.copied_nodes; ++k) {
    if (k % tiling.tile_size == 0) {
      tiling.copies.push_back({-1 - k / tiling.tile_size, 0, tiling.bundles(), 0});
    }
    // The outer node is among the inner one's neighbours.
    Job& job = tiling.copies.back();
    job.first_bundle =
        std::min(job.first_bundle, tiling.lowest[copied[k].inner / tiling.tile_size] / tiling.bundle_size);
    job.last_bundle =
        std::max(job.last_bundle, tiling.highest[copied[k].inner / tiling.tile_size] / tiling.bundle_size);
  }
  std::ranges::stable_sort(tiling.copies, {}, &Job::first_bundle);
}

std::vector<TileRange> stage_ranges(const Tiling& tiling, int stages, NodeRange inner, NodeId end) {
  const int tiles = tiling.tiles();
  const int bundle = tiling.bundle_size;
  std::vector<TileRange> ranges = {{0, tiles}};
  TileRange next = {(inner.first + tiling.tile_size - 1) / tiling.tile_size,
                    inner.end == end ? tiles : inner.end / tiling.tile_size};
  while (std::ssize(ranges) < stages) {
    for (int tile = ranges.back().first; tile < ranges.back().end; ++tile) {
      next.first = tiling.lowest[tile] < ranges.back().first ? std::max(next.first, tile + 1) : next.first;
      next.end = tiling.highest[tile] >= ranges.back().end ? std::min(next.end, tile) : next.end;
    }
    next = {(next.first + bundle - 1) / bundle * bundle,
            next.end == tiles ? tiles : next.end / bundle * bundle};
    next = next.first < next.end ? next : TileRange{tiles, tiles};
    ranges.push_back(next);
  }
  return ranges;
}

std::vector<Job> plan_wave(const Tiling& tiling, const std::vector<TileRange>& ranges, int slack) {
  const int stages = static_cast<int>(ranges.size());
  std::vector<int> listed;
  std::vector<std::size_t> copies_listed(stages);
  std::size_t count = (stages - 1) * tiling.copies.size();
  for (const TileRange& range : ranges) {
    listed.push_back(range.first);
    count += range.end - range.first;
  }
  std::vector<Job> jobs;
  jobs.reserve(count);
  while (jobs.size() < count) {
    if (listed[0] < ranges[0].end) {
      jobs.push_back({listed[0]++, 0});
    }
    // Two at a time, so that a stage catches up where the vessel narrows.
    for (int turn = 0; turn < 2 * (stages - 1); ++turn) {
      const int stage = 1 + turn / 2;
      const auto trails = [&](int bundle, int by) {
        return listed[stage - 1] >= std::min(ranges[stage - 1].end, (bundle + 1) * tiling.bundle_size + by);
      };
      std::size_t& copy = copies_listed[stage - 1];
      for (; copy < tiling.copies.size() && trails(tiling.copies[copy].last_bundle, slack); ++copy) {
        jobs.push_back(tiling.copies[copy]);
        jobs.back().stage = stage - 1;
      }
      if (const int tile = listed[stage]; tile < ranges[stage].end) {
        const int last_bundle = tiling.highest[tile] / tiling.bundle_size;
        if (trails(last_bundle, slack) &&
            (copy == tiling.copies.size() || tiling.copies[copy].first_bundle > last_bundle)) {
          jobs.push_back({listed[stage]++, stage, tiling.lowest[tile] / tiling.bundle_size, last_bundle});
        }
      }
    }
  }
  return jobs;
}

WavePlan plan_slabs(const Tiling& tiling, const std::vector<TileRange>& ranges, int slabs) {
  WavePlan plan = {{}, {0}};
  std::vector<int> stages_listed(tiling.tiles());
  const auto add_batch = [&](const std::vector<Job>& jobs) {
    for (const Job& job : jobs) {
      plan.jobs.push_back(job);
      ++stages_listed[job.tile];
    }
    plan.batch_starts.push_back(static_cast<std::uint32_t>(plan.jobs.size()));
  };
  const auto slab_start = [&](int slab) {
    return static_cast<int>(std::int64_t{tiling.tiles()} * slab / slabs);
  };
  for (int slab = 0; slab < slabs; ++slab) {
    std::vector<TileRange> own = {{slab_start(slab), slab_start(slab + 1)}};
    while (own.size() < ranges.size()) {
      own.push_back(longest_ready(tiling, own.back(), ranges[own.size()]));
    }
    add_batch(plan_wave(tiling, own, 0));
  }
  for (int stage = 1; stage < std::ssize(ranges); ++stage) {
    for (int tile = ranges[stage].first; tile < ranges[stage].end; ++tile) {
      if (stages_listed[tile] == stage) {
        add_batch({{tile, stage, tiling.lowest[tile], tiling.highest[tile]}});
      }
    }
  }
  return plan;
}

}  // namespace bruit::lbm
