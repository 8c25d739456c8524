#include "geometry/grid.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"

namespace bruit::geometry {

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
  grid.turn = (longest + 1) % 3;
  grid.size = grid.along_grid(size);
  return grid;
}

}  // namespace bruit::geometry
