#include "geometry/cells.hpp"

#include <algorithm>
#include <tuple>

namespace bruit::geometry {

Cells::Cells(std::vector<Run> runs) {
  if (!std::ranges::is_sorted(runs)) {
    std::ranges::sort(runs);
  }
  for (const Run& run : runs) {
    if (runs_.empty() || runs_.back().z != run.z || runs_.back().y != run.y || runs_.back().end < run.first) {
      runs_.push_back(run);
    }
    runs_.back().end = std::max(runs_.back().end, run.end);
  }
}

std::span<const Cells::Run> Cells::row(int y, int z) const {
  return std::ranges::equal_range(runs_, std::pair(z, y), {},
                                  [](const Run& run) { return std::pair(run.z, run.y); });
}

bool Cells::has_any(const Int3& low, const Int3& high) const {
  auto run = runs_.begin();
  for (int z = low.z; z <= high.z; ++z) {
    run = std::partition_point(
        run, runs_.end(), [&](const Run& other) { return std::tie(other.z, other.y) < std::tie(z, low.y); });
    for (; run != runs_.end() && run->z == z && run->y <= high.y; ++run) {
      if (run->first <= high.x && run->end > low.x) {
        return true;
      }
    }
  }
  return false;
}

// Each pass doubles the thickness, by merging the runs with a shifted copy.
Cells Cells::grown(int cells) const {
  Cells result = *this;
  for (Run& run : result.runs_) {
    run = {run.z - cells, run.y - cells, run.first - cells, run.end + cells};
  }
  for (int Run::*axis : {&Run::y, &Run::z}) {
    for (int thickness = 1; thickness <= 2 * cells; thickness *= 2) {
      std::vector<Run> shifted = result.runs_;
      for (Run& run : shifted) {
        run.*axis += std::min(thickness, 2 * cells + 1 - thickness);
      }
      std::vector<Run> both(2 * shifted.size());
      std::ranges::merge(result.runs_, shifted, both.begin());
      result = Cells(std::move(both));
    }
  }
  return result;
}

Cells Cells::finer() const {
  std::vector<Run> runs;
  runs.reserve(4 * runs_.size());
  for (const Run& run : runs_) {
    for (int quarter = 0; quarter < 4; ++quarter) {
      runs.push_back({2 * run.z + quarter / 2, 2 * run.y + quarter % 2, 2 * run.first, 2 * run.end});
    }
  }
  return Cells(std::move(runs));
}

Cells Cells::coarser() const {
  std::vector<Run> runs = runs_;
  for (Run& run : runs) {
    run = {run.z >> 1, run.y >> 1, run.first >> 1, (run.end + 1) >> 1};
  }
  return Cells(std::move(runs));
}

}  // namespace bruit::geometry
