#include "geometry/grid.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"

namespace bruit::geometry {

Grid turned_lengthwise(const Grid& grid) {
  int longest = grid.layer_axis();
  for (int axis = longest - 1; axis >= 0; --axis) {
    longest = grid.size[axis] > grid.size[longest] ? axis : longest;
  }
  Grid turned = grid;
  turned.axes =
      grid.size.z == 1 ? Int3{1 - longest, longest, 2} : Int3{(longest + 1) % 3, (longest + 2) % 3, longest};
  turned.size = turned.along_grid(grid.size);
  for (int side = 0; side < 6; ++side) {
    turned.periodic[side / 2] = grid.periodic[turned.axes[side / 2]];
    turned.border_fractions[side] = grid.border_fractions[2 * turned.axes[side / 2] + side % 2];
  }
  return turned;
}

Grid grid_around(const Bounds& bounds, const Bounds& centred, double spacing) {
  // Keeps round-off in a length, or between two equal lengths, from changing the grid.
  constexpr double slack = 1e-4;
  const Vec3 cells = centred.size() / spacing;
  Grid grid;
  grid.spacing = spacing;
  Int3 size;
  int longest = 2;
  for (int axis = 2; axis >= 0; --axis) {
    const double middle = (centred.low[axis] + centred.high[axis]) / 2;
    const double first = middle - (std::ceil(cells[axis] - slack) - 1) / 2 * spacing;
    grid.origin[axis] = first - std::ceil((first - bounds.low[axis]) / spacing + 1) * spacing;
    const double nodes = std::ceil((bounds.high[axis] - grid.origin[axis]) / spacing) + 2;
    if (!(nodes <= largest_grid_side)) {
      throw InputError(
          fmt::format("the grid would be {:.3g} cells long, and the limit is {}; use a larger "
                      "grid.spacing",
                      nodes, largest_grid_side));
    }
    size[axis] = static_cast<int>(nodes);
    if (cells[axis] > cells[longest] * (1 + slack)) {
      longest = axis;
    }
  }
  grid.axes = {(longest + 1) % 3, (longest + 2) % 3, longest};
  grid.size = grid.along_grid(size);
  return grid;
}

}  // namespace bruit::geometry
