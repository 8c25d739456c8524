// Nested levels of a grid, each with half the spacing of the one before. Level 0 is the coarsest.
//
// A level has a hole where the next is wanted, and that one reaches `overlap` of the coarser cells beyond the
// hole. Results pass from one to the other in the middle of the overlap:
//
//   coarser            |  o  |  o  |  o  |  o  |  o  |  o  |
//   finer     . . . . . . . . . . . . . . . . .
//               hole   |  shown finer  |  shown coarser
#pragma once

#include <vector>

#include "geometry/voxels.hpp"

namespace bruit::geometry {

// A cylinder in which the grid has at least this level.
struct Zone {
  Vec3 from;
  Vec3 to;
  double radius = 0;
  int level = 0;
  bool has_round_ends = true;

  bool holds(const Vec3& point) const;
};

class Nest {
 public:
  static constexpr int overlap = 4;

  explicit Nest(const Grid& coarsest, std::span<const Zone> zones = {});

  int levels() const { return static_cast<int>(levels_.size()); }
  const Grid& grid(int level) const { return levels_[level].grid; }
  // It points into the nest.
  Clip clip(int level) const;

  // The one whose results count at a point in space.
  int level_at(const Vec3& point) const;
  double spacing_at(const Vec3& point) const { return grid(level_at(point)).spacing; }
  // Adds to `hidden` the level's nodes at which they do not. It may go on for `margin` cells into the finer
  // one.
  std::vector<bool> unshown(int level, const Voxels& voxels, std::vector<bool> hidden, int margin = 0) const;
  // Whether the level reaches at least a cell beyond the point, not counting the nodes at its edge.
  bool is_well_inside(int level, const Vec3& point) const;
  // The finest that has any node in the zone.
  int finest_in(const Zone& zone) const;

 private:
  // The sets are of the level's own cells, except for `reach`, which is of the coarser level's.
  struct Level {
    Grid grid;
    Cells hole = {};
    Cells yielded = {};  // to the next level, in results
    Cells reach = {};
    Cells within = {};
  };

  std::vector<Level> levels_;
};

}  // namespace bruit::geometry
