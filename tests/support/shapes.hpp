// Tubes for tests, and the voxels of a shape.
#pragma once

#include <string>
#include <vector>

#include "geometry/tube.hpp"
#include "geometry/voxels.hpp"

namespace bruit::test {

inline std::vector<Int3> all_links() {
  std::vector<Int3> links = {{}};
  for (int code = 14; code < 27; ++code) {
    const Int3 link = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
    links.push_back(link);
    links.push_back(-link);
  }
  return links;
}

inline geometry::Voxels voxels_of(const geometry::Shape& shape, double spacing) {
  return {shape, geometry::grid_around(shape.bounds(), shape.bounds(), spacing), all_links()};
}

// In a convex shape, a link is cut exactly when it leads to no fluid node.
inline int wrongly_cut_links(const geometry::Voxels& voxels) {
  int wrong = 0;
  for (geometry::NodeId node = 0; node < voxels.count(); ++node) {
    const std::uint32_t cuts = voxels.cut_links(node);
    for (int link = 1; link < std::ssize(voxels.links()); ++link) {
      const bool leaves = voxels.find(voxels.place(node) + voxels.links()[link]) == geometry::no_node;
      wrong += leaves != ((cuts >> link & 1) != 0) ? 1 : 0;
    }
  }
  return wrong;
}

inline geometry::Tube straight(const std::string& name, const Vec3& from, const Vec3& to, double radius) {
  return {name, {from, to}, {radius, radius}};
}

inline std::vector<geometry::Tube> forked_tubes() {
  return {straight("trunk", {0, 0, 0}, {0, 0, 20}, 4), straight("left", {0, 0, 20}, {-15, 0, 40}, 3),
          straight("right", {0, 0, 20}, {15, 0, 40}, 1.5)};
}

}  // namespace bruit::test
