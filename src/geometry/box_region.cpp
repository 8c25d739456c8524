#include "geometry/box_region.hpp"

#include <algorithm>

namespace bruit::geometry {
namespace {

// The grid, and its copies one period away that reach `bounds`. Each sees one image of what lies there.
std::vector<Grid> copies_reaching(const Grid& grid, const Bounds& bounds) {
  std::vector<Grid> copies = {grid};
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t k = 0, count = copies.size(); k < count && grid.periodic[axis]; ++k) {
      for (const int periods : {-1, 1}) {
        Vec3 shift;
        shift[axis] = periods * grid.size[axis];
        Grid copy = copies[k];
        copy.origin = copy.to_space(shift);
        if (copy.to_grid(bounds.high)[axis] >= -1 && copy.to_grid(bounds.low)[axis] <= grid.size[axis]) {
          copies.push_back(copy);
        }
      }
    }
  }
  return copies;
}

}  // namespace

std::vector<Crossing> BoxRegion::crossings(const Grid& grid, std::span<const Int3> links,
                                           Planes planes) const {
  std::vector<Crossing> all;
  const auto add = [&](const Region& part, const Grid& seen_from, int patch, bool is_solid) {
    for (Crossing crossing : part.crossings(seen_from, links, planes)) {
      crossing.patch = static_cast<std::uint16_t>(patch);
      crossing.enters = crossing.enters != is_solid;
      all.push_back(crossing);
    }
  };
  if (lumen_) {
    add(*lumen_, grid, wall_patch, false);
  } else {
    // Each row enters the fluid long before the grid and leaves long after. The grid's border is the wall.
    for (int z = std::max(planes.first, 0); z < std::min(planes.end, grid.size.z); ++z) {
      for (int y = 0; y < grid.size.y; ++y) {
        all.push_back({{-2 * largest_grid_side, y, z}, 0, wall_patch, 0, true});
        all.push_back({{2 * largest_grid_side, y, z}, 0, wall_patch, 0, false});
      }
    }
  }
  for (std::size_t k = 0; k < obstacles_.size(); ++k) {
    for (const Grid& copy : copies_reaching(grid, obstacles_[k]->bounds())) {
      add(*obstacles_[k], copy, patch_of_obstacle(static_cast<int>(k)), true);
    }
  }
  return all;
}

Mesh block_mesh(const Vec3& low, const Vec3& high) {
  Mesh mesh;
  for (int corner = 0; corner < 8; ++corner) {
    mesh.points.push_back({(corner & 1) == 0 ? low.x : high.x, (corner & 2) == 0 ? low.y : high.y,
                           corner < 4 ? low.z : high.z});
  }
  using Quad = std::array<std::uint32_t, 4>;
  for (const Quad& side :
       {Quad{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}) {
    mesh.triangles.push_back({side[0], side[1], side[2]});
    mesh.triangles.push_back({side[0], side[2], side[3]});
  }
  mesh.labels.assign(mesh.triangles.size(), wall_patch);
  return mesh;
}

}  // namespace bruit::geometry
