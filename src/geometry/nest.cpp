#include "geometry/nest.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace bruit::geometry {
namespace {

Int3 cell_of(const Grid& grid, const Vec3& point) {
  const Vec3 cells = grid.to_grid(point) + Vec3{0.5, 0.5, 0.5};
  const auto whole = [](double x) { return std::floor(std::clamp(x, -1e8, 1e8)); };
  return Vec3{whole(cells.x), whole(cells.y), whole(cells.z)}.as<int>();
}

std::pair<Int3, Int3> box_around(const Zone& zone, const Grid& grid) {
  Bounds bounds;
  for (const Vec3& end : {zone.from, zone.to}) {
    bounds.add(end - Vec3{1, 1, 1} * zone.radius);
    bounds.add(end + Vec3{1, 1, 1} * zone.radius);
  }
  return {cell_of(grid, bounds.low), cell_of(grid, bounds.high)};
}

// The cells of the grid whose nodes are in the zone.
void add_runs(std::vector<Cells::Run>& runs, const Zone& zone, const Grid& grid) {
  const auto [low, high] = box_around(zone, grid);
  for (int z = std::max(low.z, 0); z <= std::min(high.z, grid.size.z - 1); ++z) {
    for (int y = std::max(low.y, 0); y <= std::min(high.y, grid.size.y - 1); ++y) {
      Cells::Run run = {z, y, std::max(low.x, 0), std::min(high.x + 1, grid.size.x)};
      while (run.first < run.end && !zone.holds(grid.position({run.first, y, z}))) {
        ++run.first;
      }
      while (run.first < run.end && !zone.holds(grid.position({run.end - 1, y, z}))) {
        --run.end;
      }
      if (run.first < run.end) {
        runs.push_back(run);
      }
    }
  }
}

Grid halved(Grid grid) {
  if (std::max({grid.size.x, grid.size.y, grid.size.z}) > largest_grid_side / 2) {
    throw InputError("the finest level would be over a million cells long; refine less");
  }
  grid.spacing /= 2;
  grid.origin -= Vec3{1, 1, 1} * (grid.spacing / 2);
  grid.size = grid.size * 2;
  return grid;
}

}  // namespace

bool Zone::holds(const Vec3& point) const {
  const Vec3 axis = to - from;
  const double along = from == to ? 0 : dot(point - from, axis) / dot(axis, axis);
  const Vec3 away = point - from - axis * std::clamp(along, 0.0, 1.0);
  return dot(away, away) <= radius * radius && (has_round_ends || (along >= 0 && along <= 1));
}

Nest::Nest(const Grid& coarsest, std::span<const Zone> zones) : levels_{{coarsest}} {
  for (const Zone& zone : zones) {
    while (zone.level >= levels()) {
      levels_.push_back({halved(levels_.back().grid)});
    }
  }
  for (int level = levels() - 2; level >= 0; --level) {
    Level& coarser = levels_[level];
    Level& finer = levels_[level + 1];
    // Two borders are far enough apart for each to read only nodes that the other leaves alone.
    std::vector<Cells::Run> runs = finer.hole.grown(overlap + 2).coarser().runs();
    for (const Zone& zone : zones) {
      if (zone.level == level + 1) {
        add_runs(runs, zone, coarser.grid);
      }
    }
    coarser.hole = Cells(std::move(runs));
    coarser.yielded = coarser.hole.grown(overlap / 2);
    finer.reach = coarser.hole.grown(overlap);
    finer.within = finer.reach.finer();
  }
}

Clip Nest::clip(int level) const {
  return {level > 0 ? &levels_[level].within : nullptr,
          level + 1 < levels() ? &levels_[level].hole : nullptr};
}

int Nest::level_at(const Vec3& point) const {
  int level = 0;
  while (levels_[level].yielded.has(cell_of(grid(level), point))) {
    ++level;
  }
  return level;
}

std::vector<bool> Nest::unshown(int level, const Voxels& voxels, std::vector<bool> hidden, int margin) const {
  const Cells yielded = levels_[level].hole.grown(overlap / 2 - margin);
  const Cells taken = level > 0 ? levels_[level - 1].yielded.finer() : Cells();
  for (const Span& span : voxels.spans_in({-grid(level).layers(), 2 * grid(level).layers()})) {
    const std::span<const Cells::Run> in_yielded = yielded.row(span.start.y, span.start.z);
    const std::span<const Cells::Run> in_taken = taken.row(span.start.y, span.start.z);
    for (int k = 0; k < span.length && levels() > 1; ++k) {
      const auto holds = [x = span.start.x + k](const Cells::Run& run) {
        return x >= run.first && x < run.end;
      };
      if (std::ranges::any_of(in_yielded, holds) || (level > 0 && std::ranges::none_of(in_taken, holds))) {
        hidden[span.first + k] = true;
      }
    }
  }
  return hidden;
}

bool Nest::is_well_inside(int level, const Vec3& point) const {
  const Int3 low = cell_of(grid(level), point) - Int3{2, 2, 2};
  const Int3 high = low + Int3{4, 4, 4};
  for (int corner = 0; corner < 8 && level > 0; ++corner) {
    if (!levels_[level].within.has(low + Int3{corner & 1, corner >> 1 & 1, corner >> 2} * 4)) {
      return false;
    }
  }
  return !levels_[level].hole.has_any(low, high);
}

int Nest::finest_in(const Zone& zone) const {
  for (int level = levels() - 1; level > 0; --level) {
    const auto [low, high] = box_around(zone, grid(level - 1));
    for (const Cells::Run& run : levels_[level].reach.runs()) {
      const bool is_near = run.z >= low.z && run.z <= high.z && run.y >= low.y && run.y <= high.y;
      for (int x = std::max(run.first, low.x); is_near && x < std::min(run.end, high.x + 1); ++x) {
        if (zone.holds(grid(level - 1).position({x, run.y, run.z}))) {
          return level;
        }
      }
    }
  }
  return 0;
}

}  // namespace bruit::geometry
