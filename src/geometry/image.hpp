// Values on a block of voxels, which may be oblique, mirrored and of any shape.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bruit::geometry {

inline constexpr double most_image_voxels = 1 << 30;

struct Image {
  Int3 size;
  Vec3 origin;                                                             // the centre of the first voxel
  std::array<Vec3, 3> steps{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};  // to the next along each index
  std::vector<float> values;                                               // the first index runs fastest

  std::size_t voxel_count() const { return static_cast<std::size_t>(size.x) * size.y * size.z; }
  std::size_t offset(const Int3& voxel) const {
    return (static_cast<std::size_t>(voxel.z) * size.y + voxel.y) * size.x + voxel.x;
  }
  Int3 voxel(std::size_t offset) const {
    return Vec<std::size_t>{offset % size.x, offset / size.x % size.y, offset / size.x / size.y}.as<int>();
  }
  bool holds(const Int3& voxel) const {
    return voxel.x >= 0 && voxel.y >= 0 && voxel.z >= 0 && voxel.x < size.x && voxel.y < size.y &&
           voxel.z < size.z;
  }
  float at(const Int3& voxel) const { return values[offset(voxel)]; }
  // The voxel of the image that is nearest to one which may lie beyond it.
  Int3 nearest(const Int3& voxel) const {
    return {std::clamp(voxel.x, 0, size.x - 1), std::clamp(voxel.y, 0, size.y - 1),
            std::clamp(voxel.z, 0, size.z - 1)};
  }

  // Negative if the axes are left-handed.
  double voxel_volume() const { return dot(steps[0], cross(steps[1], steps[2])); }
  Vec3 to_space(const Vec3& index) const {
    return origin + steps[0] * index.x + steps[1] * index.y + steps[2] * index.z;
  }
  // The gradient in space of one index.
  Vec3 across(int axis) const { return cross(steps[(axis + 1) % 3], steps[(axis + 2) % 3]) / voxel_volume(); }
  Vec3 to_index(const Vec3& point) const {
    return {dot(point - origin, across(0)), dot(point - origin, across(1)), dot(point - origin, across(2))};
  }
};

// What a segmentation's file holds beside its first image.
struct Segments {
  struct Name {
    std::string text;
    int label = 0;
    int layer = 0;
  };
  std::vector<Name> names;
  std::vector<Image> upper_layers;  // from layer 1. Segments that overlap lie in different layers
};

// One voxel along an index.
constexpr Int3 along(int axis) {
  return {axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0};
}

// In the order in which they are stored.
template <class Visit>
void for_each_voxel(const Int3& size, const Visit& visit) {
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        visit(Int3{x, y, z});
      }
    }
  }
}

}  // namespace bruit::geometry
