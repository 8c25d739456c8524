// A set of a grid's cells, as runs along x. Time and memory follow its surface, not its volume.
#pragma once

#include <compare>
#include <span>
#include <vector>

#include "core/vec.hpp"

namespace bruit::geometry {

class Cells {
 public:
  // From x = `first` up to but not including `end`.
  struct Run {
    int z = 0;
    int y = 0;
    int first = 0;
    int end = 0;

    auto operator<=>(const Run&) const = default;
  };

  Cells() = default;
  // They may overlap, and be in any order.
  explicit Cells(std::vector<Run> runs);

  // In order, and none touches another.
  const std::vector<Run>& runs() const { return runs_; }
  std::span<const Run> row(int y, int z) const;

  bool has(const Int3& place) const { return has_any(place, place); }
  // Of the box between two corners, which belong to it.
  bool has_any(const Int3& low, const Int3& high) const;

  // With every cell that is at most `cells` away along each axis.
  Cells grown(int cells) const;
  // On the grid of half the spacing, and those of twice the spacing that hold any of these.
  Cells finer() const;
  Cells coarser() const;

 private:
  std::vector<Run> runs_;
};

// The nodes that one level of a grid holds. With neither set, it holds all.
struct Clip {
  const Cells* within = nullptr;
  const Cells* without = nullptr;
};

}  // namespace bruit::geometry
