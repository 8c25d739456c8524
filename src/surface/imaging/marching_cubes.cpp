#include "surface/imaging/marching_cubes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "core/error.hpp"

namespace bruit::surface {
namespace {

constexpr int overhang = 10;  // beyond the reach of the smoothing, which swells a flat end
constexpr std::size_t most_triangles = 20'000'000;

// A cube's corners are numbered with a bit for each axis, and its edges by the pair of corners.
using Edge = std::pair<int, int>;
using Case = std::vector<std::array<Edge, 3>>;

Int3 corner_place(int corner) {
  return {corner & 1, corner >> 1 & 1, corner >> 2};
}

bool share_a_face(const Edge& a, const Edge& b) {
  return ((a.first ^ a.second) | (a.first ^ b.first) | (a.first ^ b.second)) != 7;
}

// On each face, a segment goes from where its border enters the lumen to where it next leaves.
std::map<Edge, Edge> segments_of(int inside) {
  std::map<Edge, Edge> segments;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int base = (face % 2) << axis;
    const int u = 1 << (axis + 2 - face % 2) % 3;
    const int v = 1 << (axis + 1 + face % 2) % 3;
    const std::array corners{base, base + u, base + u + v, base + v};  // anticlockwise from outside
    const auto is_in = [&](int i) { return (inside >> corners[i % 4] & 1) != 0; };
    const auto edge = [&](int i) -> Edge { return std::minmax(corners[i % 4], corners[(i + 1) % 4]); };
    for (int i = 0; i < 4; ++i) {
      if (!is_in(i) && is_in(i + 1)) {
        int last = i + 1;
        while (is_in(last + 1)) {
          ++last;
        }
        segments[edge(i)] = edge(last);
      }
    }
  }
  return segments;
}

Case make_case(int inside) {
  Case triangles;
  for (std::map<Edge, Edge> segments = segments_of(inside); !segments.empty();) {
    std::vector<Edge> loop;
    for (Edge edge = segments.begin()->first; segments.contains(edge);) {
      loop.push_back(edge);
      edge = segments.extract(edge).mapped();
    }
    // A chord within a face could be the neighbouring cube's too.
    const auto on_face = [&](const Edge& other) { return share_a_face(loop[0], other); };
    for (std::size_t turn = 0; turn < loop.size() && std::any_of(loop.begin() + 2, loop.end() - 1, on_face);
         ++turn) {
      std::rotate(loop.begin(), loop.begin() + 1, loop.end());
    }
    for (std::size_t i = 1; i + 1 < loop.size(); ++i) {
      triangles.push_back({loop[0], loop[i], loop[i + 1]});
    }
  }
  return triangles;
}

// Where the cubic through four values in a row is zero, between the middle two.
double zero_between(const std::array<double, 4>& f) {
  double low = 0;
  double high = 1;
  for (int halving = 0; halving < 16; ++halving) {
    const double t = (low + high) / 2;
    const double bend = (2 - t) * (f[0] - 2 * f[1] + f[2]) + (1 + t) * (f[1] - 2 * f[2] + f[3]);
    const double value = f[1] + t * (f[2] - f[1]) - t * (1 - t) * bend / 6;
    ((value < 0) == (f[1] < 0) ? low : high) = t;
  }
  return (low + high) / 2;
}

class MarchingCubes {
 public:
  MarchingCubes(const Image& field, bool is_mask) : field_(field), is_mask_(is_mask) {}

  Contour march() {
    std::array<Case, 256> cases;
    for (int inside = 0; inside < 256; ++inside) {
      cases[inside] = make_case(inside);
    }
    const Int3 margin = Int3{1, 1, 1} * (overhang + 1);
    int inside = 0;
    for_each_voxel(field_.size + margin * 2, [&](const Int3& shifted) {
      const Int3 cube = shifted - margin;
      // The corners at the far side of one cube are at the near side of the next.
      inside = inside >> 1 & 0x55;
      for (int corner = 1; corner < 8; corner += 2) {
        inside |= int{value(cube + corner_place(corner)) < 0} << corner;
      }
      for (const auto& [a, b, c] : cases[inside]) {
        result_.mesh.triangles.push_back({point_on(cube, a), point_on(cube, b), point_on(cube, c)});
      }
      if (result_.mesh.triangles.size() > most_triangles) {
        throw InputError(fmt::format(
            "The lumen's surface passes the limit of {} triangles. Check the level, or crop the image.",
            most_triangles));
      }
    });
    result_.mesh.labels.assign(result_.mesh.triangles.size(), wall_patch);
    return std::move(result_);
  }

 private:
  double value(const Int3& voxel) const {
    const Int3 nearest = field_.nearest(voxel);
    const Int3 gap = voxel - nearest;
    const double found = field_.at(nearest);
    return std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)}) > overhang ? std::abs(found) : found;
  }

  std::uint32_t point_on(const Int3& cube, const Edge& edge) {
    const Int3 from = cube + corner_place(edge.first);
    const int axis = (edge.first ^ edge.second) / 2;
    std::uint64_t key = axis;
    for (int a = 0; a < 3; ++a) {
      key = key * (field_.size[a] + 4 * overhang) + (from[a] + 2 * overhang);
    }
    const auto [entry, is_new] = points_.try_emplace(key, result_.mesh.points.size());
    if (is_new) {
      const Int3 step = along(axis);
      const double share =
          is_mask_
              ? 0.5
              : zero_between({value(from - step), value(from), value(from + step), value(from + step * 2)});
      result_.mesh.points.push_back(from.as<double>() + step.as<double>() / 2);
      result_.anchors.push_back({from.as<double>() + step.as<double>() * share, axis});
    }
    return entry->second;
  }

  const Image& field_;
  bool is_mask_;
  std::unordered_map<std::uint64_t, std::uint32_t> points_;
  Contour result_;
};

}  // namespace

Contour marching_cubes(const Image& field, bool is_mask) {
  return MarchingCubes(field, is_mask).march();
}

}  // namespace bruit::surface
