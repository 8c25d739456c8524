// Dynamic programming over the loop's chords. A triangulation costs the sum over its edges of
// length * (1 - cos(bend)), so a fold, where a chord leaves a concave loop, is dear.
#include "geometry/triangulate_loop.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "geometry/facets.hpp"

namespace bruit::geometry {
namespace {

// The search is cubic in the number of points.
constexpr std::size_t most_points = 200;

// The best sheet between a chord and the part of the loop that it cuts off.
struct Chord {
  double cost = 0;
  double length = 0;
  Vec3 normal;
  std::size_t apex = 0;

  double cost_beside(const Vec3& other) const {
    // The constant favours short chords where nothing bends.
    return cost + length * (1.001 - dot(normal, other));
  }
};

std::vector<Triangle> triangulate_short_loop(const std::vector<Vec3>& points,
                                             const std::vector<std::uint32_t>& loop,
                                             const std::vector<Vec3>& beside) {
  const std::size_t n = loop.size();
  std::vector<Chord> chords(n * n);
  for (std::size_t i = 0; i + 1 < n; ++i) {
    chords[i * n + i + 1] = {0, norm(points[loop[i + 1]] - points[loop[i]]), beside[i], 0};
  }
  for (std::size_t gap = 2; gap < n; ++gap) {
    for (std::size_t i = 0; i + gap < n; ++i) {
      const std::size_t j = i + gap;
      const double length = norm(points[loop[j]] - points[loop[i]]);
      Chord best{std::numeric_limits<double>::infinity(), length, {}, i + 1};
      for (std::size_t k = i + 1; k < j; ++k) {
        const Vec3 normal = facet_normal(points[loop[i]], points[loop[k]], points[loop[j]]);
        double cost = chords[i * n + k].cost_beside(normal) + chords[k * n + j].cost_beside(normal);
        if (gap == n - 1) {
          cost += length * (1 - dot(normal, beside.back()));
        }
        // The margin keeps round-off from choosing between equals.
        if (cost < best.cost * (1 - 1e-6)) {
          best = {cost, length, normal, k};
        }
      }
      chords[i * n + j] = best;
    }
  }

  std::vector<Triangle> triangles;
  std::vector<std::pair<std::size_t, std::size_t>> pending{{0, n - 1}};
  while (!pending.empty()) {
    const auto [i, j] = pending.back();
    pending.pop_back();
    if (j > i + 1) {
      const std::size_t k = chords[i * n + j].apex;
      triangles.push_back({loop[i], loop[k], loop[j]});
      pending.emplace_back(i, k);
      pending.emplace_back(k, j);
    }
  }
  return triangles;
}

}  // namespace

std::vector<Triangle> triangulate_loop(const std::vector<Vec3>& points,
                                       const std::vector<std::uint32_t>& loop,
                                       const std::vector<Vec3>& beside) {
  if (loop.size() <= most_points) {
    return triangulate_short_loop(points, loop, beside);
  }
  // A long loop is thinned by cutting off corners, the convex ones first, as those triangles lie inside it.
  std::vector<std::uint32_t> thinned = loop;
  std::vector<Vec3> normals = beside;
  std::vector<Triangle> triangles;
  bool convex_only = true;
  while (thinned.size() > most_points) {
    const std::size_t n = thinned.size();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < n; ++i) {
      thinned[kept] = thinned[i];
      normals[kept] = normals[i];
      ++kept;
      if (i + 2 < n) {
        const Triangle corner{thinned[i], thinned[i + 1], thinned[i + 2]};
        const Vec3 along = points[corner[1]] - points[corner[0]];
        if (!convex_only || dot(cross(along, points[corner[2]] - points[corner[1]]), normals[i]) > 0) {
          triangles.push_back(corner);
          ++i;
        }
      }
    }
    thinned.resize(kept);
    normals.resize(kept);
    convex_only = 10 * (n - kept) > n;
  }
  const std::vector<Triangle> rest = triangulate_short_loop(points, thinned, normals);
  triangles.insert(triangles.end(), rest.begin(), rest.end());
  return triangles;
}

std::vector<Triangle> triangulate_loop(const std::vector<Vec3>& points,
                                       const std::vector<std::uint32_t>& loop) {
  Vec3 normal;
  for (std::size_t i = 1; i + 1 < loop.size(); ++i) {
    normal += cross(points[loop[i]] - points[loop[0]], points[loop[i + 1]] - points[loop[0]]);
  }
  return triangulate_loop(points, loop,
                          std::vector<Vec3>(loop.size(), norm(normal) > 0 ? unit(normal) : normal));
}

}  // namespace bruit::geometry
