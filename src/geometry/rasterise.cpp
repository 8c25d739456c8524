#include "geometry/rasterise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bruit::geometry {
namespace {

__extension__ using Wide = __int128;
using Point = Vec<std::int64_t>;

constexpr std::int64_t per_cell = 1 << 16;

template <class T>
int sign(T value) {
  return (value > 0) - (value < 0);
}

// The sign of value + gradient . (e, e^2, e^3).
int nudged_sign(Wide value, const Vec<Wide>& gradient) {
  for (const Wide term : {value, gradient.x, gradient.y}) {
    if (term != 0) {
      return sign(term);
    }
  }
  return sign(gradient.z);
}

Wide floor_divide(Wide a, Wide b) {
  const Wide quotient = a / b;
  return quotient * b > a ? quotient - 1 : quotient;
}

// One triangle seen along one link direction. Each line of nodes in that direction is named by the
// node (u, v) where it meets the plane on which the `lead` coordinate is zero.
class Projection {
 public:
  Projection(const std::array<Point, 3>& corners, const Vec<Wide>& normal, const Int3& link)
      : corners_(corners),
        normal_(normal),
        link_(link.as<std::int64_t>()),
        lead_(link.x != 0   ? 0
              : link.y != 0 ? 1
                            : 2) {
    for (int k = 0; k < 3; ++k) {
      const Point slid = turned(corners[k] - link_ * (turned(corners[k]).x * turned(link_).x));
      u_[k] = static_cast<double>(slid.y) / per_cell;
      v_[k] = static_cast<double>(slid.z) / per_cell;
    }
  }

  template <class Visit>
  void for_each_crossing(Visit visit) const {
    const auto [low, high] = std::minmax({v_[0], v_[1], v_[2]});
    // Most triangles are smaller than a cell, and lie between the lines.
    const auto [first, last] = std::minmax({u_[0], u_[1], u_[2]});
    if (std::ceil(low) > high || std::ceil(first) > last || facing() == 0) {
      return;
    }
    for (auto v = static_cast<std::int64_t>(std::ceil(low)); static_cast<double>(v) <= high; ++v) {
      const auto [left, right] = extent(static_cast<double>(v));
      for (auto u = static_cast<std::int64_t>(std::ceil(left)); static_cast<double>(u) <= right; ++u) {
        Point line;
        line[(lead_ + 1) % 3] = u;
        line[(lead_ + 2) % 3] = v;
        if (pierces(line * per_cell)) {
          visit(crossing(line));
        }
      }
    }
  }

 private:
  // With the lead coordinate first.
  Point turned(const Point& a) const {
    return lead_ == 0 ? a : lead_ == 1 ? Point{a.y, a.z, a.x} : Point{a.z, a.x, a.y};
  }
  Wide facing() const { return dot(normal_, link_.as<Wide>()); }

  // A little more than the triangle covers at this v.
  std::pair<double, double> extent(double v) const {
    double left = largest_grid_side * 4.0;
    double right = -left;
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      if (v_[a] != v_[b] && (v_[a] - v) * (v_[b] - v) <= 0) {
        const double u = std::lerp(u_[a], u_[b], (v - v_[a]) / (v_[b] - v_[a]));
        left = std::min(left, u);
        right = std::max(right, u);
      }
    }
    return {left - 1e-3, right + 1e-3};
  }

  bool pierces(const Point& through) const {
    const int side = sign(facing());
    for (int a = 0; a < 3; ++a) {
      const Vec<Wide> inwards = cross(link_, corners_[(a + 1) % 3] - corners_[a]).as<Wide>();
      if (nudged_sign(dot(inwards, (through - corners_[a]).as<Wide>()), inwards) != side) {
        return false;
      }
    }
    return true;
  }

  Crossing crossing(const Point& line) const {
    // The plane is at distance / step links from the line's naming node.
    const Wide side = sign(facing());
    const Wide distance = side * dot(normal_, (corners_[0] - line * per_cell).as<Wide>());
    const Wide step = side * facing() * per_cell;
    Wide whole = floor_divide(distance, step);
    if (nudged_sign(distance - whole * step, normal_ * -side) < 0) {
      --whole;
    }
    Crossing found;
    found.from = (line.as<Wide>() + link_.as<Wide>() * whole).as<int>();
    found.fraction =
        static_cast<float>(static_cast<double>(distance - whole * step) / static_cast<double>(step));
    found.enters = side < 0;
    return found;
  }

  const std::array<Point, 3>& corners_;
  const Vec<Wide>& normal_;
  Point link_;
  int lead_;
  std::array<double, 3> u_{};
  std::array<double, 3> v_{};
};

Point snapped(const Vec3& cells) {
  return {std::llround(cells.x * per_cell), std::llround(cells.y * per_cell),
          std::llround(cells.z * per_cell)};
}

}  // namespace

std::vector<Crossing> rasterise(const Mesh& mesh, const Grid& grid, std::span<const Int3> links,
                                Planes planes) {
  std::vector<Crossing> all;
#pragma omp parallel
  {
    std::vector<Crossing> mine;
#pragma omp for schedule(dynamic, 16) nowait
    for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
      std::array<Point, 3> corners;
      for (int corner = 0; corner < 3; ++corner) {
        corners[corner] = snapped(grid.to_grid(mesh.points[mesh.triangles[k][corner]]));
      }
      const auto [low, high] = std::minmax({corners[0].z, corners[1].z, corners[2].z});
      if (high < (planes.first - 1) * per_cell || low > (planes.end + 1) * per_cell) {
        continue;
      }
      Bounds box;
      for (const Point& corner : corners) {
        box.add(corner.as<double>() / per_cell);
      }
      const std::size_t wanted = planes.links_wanted(box.low.as<int>() - Int3{1, 1, 1},
                                                     box.high.as<int>() + Int3{1, 1, 1}, links.size());
      const Vec<Wide> normal =
          cross((corners[1] - corners[0]).as<Wide>(), (corners[2] - corners[0]).as<Wide>());
      for (std::size_t link = 0; link < wanted; ++link) {
        Projection(corners, normal, links[link]).for_each_crossing([&](Crossing crossing) {
          if (crossing.from.z >= planes.first && crossing.from.z < planes.end) {
            crossing.link = static_cast<std::uint8_t>(link);
            crossing.patch = static_cast<std::uint16_t>(mesh.labels[k]);
            crossing.enters = crossing.enters != grid.is_mirrored();
            mine.push_back(crossing);
          }
        });
      }
    }
#pragma omp critical
    all.insert(all.end(), mine.begin(), mine.end());
  }
  return all;
}

}  // namespace bruit::geometry
