#include "surface/imaging/join_masks.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace bruit::surface {
namespace {

Vec3 nearest_whole(const Vec3& index) {
  return {std::round(index.x), std::round(index.y), std::round(index.z)};
}

// The voxels of `mask` in the indices of `grid`.
geometry::Image among_indices(const geometry::Image& mask, const geometry::Image& grid) {
  geometry::Image placed{mask.size, nearest_whole(grid.to_index(mask.origin)), {}, {}};
  bool fits = true;
  for (int axis = 0; axis < 3; ++axis) {
    placed.steps[axis] = nearest_whole(grid.to_index(grid.origin + mask.steps[axis]));
    fits = fits && dot(placed.steps[axis], placed.steps[axis]) == 1;
  }
  // Headers round their numbers, which shows most at the corners.
  geometry::for_each_voxel({2, 2, 2}, [&](const Int3& corner) {
    const Vec3 index =
        Int3{corner.x * mask.size.x, corner.y * mask.size.y, corner.z * mask.size.z}.as<double>();
    fits = fits && norm(grid.to_index(mask.to_space(index)) - placed.to_space(index)) < 0.05;
  });
  if (!fits) {
    const auto edges = [](const geometry::Image& image) {
      return fmt::format("{:.4g} x {:.4g} x {:.4g}", norm(image.steps[0]), norm(image.steps[1]),
                         norm(image.steps[2]));
    };
    throw InputError(
        fmt::format("Its voxels, of {}, do not lie on the grid of the masks before it, whose voxels are {}: "
                    "they differ in "
                    "size, are turned, or are shifted by part of a voxel. Resample the masks onto one grid.",
                    edges(mask), edges(grid)));
  }
  return placed;
}

// Copies the lumen of `mask` to the voxels that `placed` gives it.
void paint(geometry::Image& field, const geometry::Image& mask, const geometry::Image& placed) {
  geometry::for_each_voxel(mask.size, [&](const Int3& voxel) {
    if (mask.at(voxel) < 0) {
      field.values[field.offset(placed.to_space(voxel.as<double>()).as<int>())] = -1;
    }
  });
}

}  // namespace

void join_mask(geometry::Image& field, const geometry::Image& more) {
  geometry::Image placed = among_indices(more, field);
  const Int3 one{1, 1, 1};
  Bounds bounds;
  for (const Vec3& corner : {Vec3{}, (field.size - one).as<double>(), placed.origin,
                             placed.to_space((more.size - one).as<double>())}) {
    bounds.add(corner);
  }
  const Vec3 size = bounds.size() + one.as<double>();
  if (size.x * size.y * size.z > geometry::most_image_voxels) {
    throw InputError(
        fmt::format("With the masks before it, it spans {:.0f} x {:.0f} x {:.0f} voxels, beyond the limit of "
                    "{:.0f}. Check "
                    "that they come from one scan.",
                    size.x, size.y, size.z, geometry::most_image_voxels));
  }
  geometry::Image joined{size.as<int>(), field.to_space(bounds.low), field.steps, {}};
  joined.values.assign(joined.voxel_count(), 1);
  paint(joined, field, {.size = field.size, .origin = -bounds.low, .values = {}});
  placed.origin = placed.origin - bounds.low;
  paint(joined, more, placed);
  field = std::move(joined);
}

}  // namespace bruit::surface
