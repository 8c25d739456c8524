// A surface with fewer triangles, by merging the points that share a cell of a grid (Rossignac and Borrel's
// vertex clustering). Points merge only if they also face the same way, so a thin branch keeps its girth and
// walls that touch keep their own values.
#pragma once

#include "geometry/surface.hpp"

namespace bruit::report {

struct Clusters {
  std::vector<std::uint32_t> homes;  // the cluster of each point
  std::vector<int> sizes;
  std::vector<geometry::Triangle> triangles;  // between clusters

  template <class Value>
  std::vector<Value> means(const std::vector<Value>& at_points) const {
    std::vector<Value> result(sizes.size());
    for (std::size_t k = 0; k < homes.size(); ++k) {
      result[homes[k]] += at_points[k] / sizes[homes[k]];
    }
    return result;
  }
};

// With few enough triangles, each point is a cluster of its own.
Clusters cluster(const std::vector<Vec3>& points, const std::vector<geometry::Triangle>& triangles,
                 std::size_t most_triangles);

}  // namespace bruit::report
