// The shape of the flow through a side of a box, from the walls around it.
#pragma once

#include <map>
#include <vector>

#include "geometry/grid.hpp"

namespace bruit::box {

// Places, sides and sizes are along the grid's axes.
class InletProfile {
 public:
  // A wall that lies `fraction` of a cell from a node of the inlet, towards a side.
  struct Stop {
    Int3 place;
    int towards = 0;
    double fraction = 0;
  };

  // Without stops, the flow is a plug. `size` is the box's.
  InletProfile(const geometry::Grid& grid, const Vec3& size, int side, const std::vector<Stop>& stops);

  // In no particular unit.
  double at(const Int3& place) const;

 private:
  // The direction, the row, and the position along it counted in that direction.
  using Key = std::array<int, 3>;

  Key key_of(const Int3& place, int towards) const;
  double distance_to_wall(const Int3& place, int towards) const;

  geometry::Grid grid_;
  Vec3 size_;
  int axis_;
  std::map<Key, double> stops_;
};

}  // namespace bruit::box
