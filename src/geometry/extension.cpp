#include "geometry/extension.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/cap.hpp"
#include "geometry/voxels.hpp"

namespace bruit::geometry {
namespace {

Bounds way_ahead(const Cap& cap, double wanted, double cell) {
  return cap.prism(0, wanted + 2 * cell, cell);
}

Cells cells_ahead(const Grid& grid, std::span<const Cap> caps, std::span<const double> wanted) {
  std::vector<Cells::Run> runs;
  for (std::size_t k = 0; k < caps.size(); ++k) {
    const Bounds way = way_ahead(caps[k], wanted[k], grid.spacing).widened(grid.spacing);
    const Int3 low = grid.to_grid(way.low).as<int>();
    const Int3 high = grid.to_grid(way.high).as<int>();
    for (int z = std::max(low.z, 0); z <= std::min(high.z, grid.size.z - 1) && wanted[k] > 0; ++z) {
      for (int y = std::max(low.y, 0); y <= std::min(high.y, grid.size.y - 1); ++y) {
        runs.push_back({z, y, low.x, high.x + 1});
      }
    }
  }
  return Cells(std::move(runs));
}

double room_before_vessel(const Voxels& voxels, const Cap& cap, double wanted) {
  const double cell = voxels.grid().spacing;
  const double start = cap.raggedness() + cell;
  double room = wanted;
  voxels.for_each_within(way_ahead(cap, wanted, cell), [&](NodeId, const Int3& place) {
    const Vec3 point = voxels.grid().position(place);
    const double depth = cap.depth(point);
    if (depth > start && depth - 2 * cell < room && cap.covers(point, cell / 2)) {
      room = depth - 2 * cell;
    }
  });
  return room;
}

// Whether the side of one extension passes through the other.
bool runs_into(const Opening& opening, double length, const Cap& other, double other_length, double step) {
  for (double depth = length; depth > 0; depth -= step) {
    for (const Vec3& corner : opening.rim) {
      // A little inside the rim, so that extensions which only touch do not count.
      const Vec3 point = opening.centre + (corner - opening.centre) * 0.98 + opening.normal * depth;
      if (other.depth(point) > 0 && other.depth(point) < other_length + step && other.covers(point)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::vector<double> clear_lengths(const Shape& shape, std::span<const double> wanted, double spacing,
                                  const std::function<bool(std::size_t)>& is_optional) {
  const std::vector<Opening>& openings = shape.openings();
  const std::vector<Cap> caps(openings.begin(), openings.end());
  const Grid grid = grid_around(shape.bounds(), shape.bounds(), spacing);
  const Cells ahead = cells_ahead(grid, caps, wanted);
  const Voxels voxels(shape, grid, {{}, {1, 0, 0}, {-1, 0, 0}}, {0, grid.layers()}, {&ahead});
  std::vector<double> lengths(wanted.begin(), wanted.end());
  for (std::size_t a = 0; a < caps.size(); ++a) {
    if (lengths[a] > 0) {
      lengths[a] = std::max(0.0, room_before_vessel(voxels, caps[a], lengths[a]));
    }
  }
  for (std::size_t a = 0; a < caps.size(); ++a) {
    for (std::size_t b = 0; b < caps.size(); ++b) {
      const double reach = lengths[a] + lengths[b] + 4 * (openings[a].radius() + openings[b].radius());
      if (a == b || norm(openings[a].centre - openings[b].centre) > reach) {
        continue;
      }
      const double step = std::max(spacing, std::min(openings[a].radius(), openings[b].radius()) / 8);
      while (lengths[b] > 0 && runs_into(openings[a], lengths[a], caps[b], lengths[b], step)) {
        const auto rank = [&](std::size_t k) { return std::pair(is_optional && is_optional(k), lengths[k]); };
        double& yielding = lengths[rank(a) > rank(b) ? a : b];
        yielding = std::max(0.0, yielding - step);
      }
    }
  }
  return lengths;
}

}  // namespace bruit::geometry
