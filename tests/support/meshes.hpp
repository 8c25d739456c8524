// Simple surfaces for tests, wound anticlockwise seen from outside, with one face and shared points.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>

#include "core/vec.hpp"
#include "geometry/box_region.hpp"
#include "geometry/surface.hpp"

namespace bruit::test {

// The points come ring by ring from `from`, and lie on the circle. The wall's 2 * around * along triangles
// come first, in the same order. Each cap is a fan about its centre.
inline geometry::Surface pipe_surface(Vec3 from, Vec3 to, double radius, int around, int along, bool capped) {
  const Vec3 u = perpendicular(to - from);
  const Vec3 v = cross(unit(to - from), u);
  const auto at = [&](int ring, int i) { return static_cast<std::uint32_t>(ring * around + i % around); };
  geometry::Mesh mesh;
  for (int ring = 0; ring <= along; ++ring) {
    for (int i = 0; i < around; ++i) {
      const double angle = 2 * std::numbers::pi * i / around;
      const Vec3 centre = from + (to - from) * ring / along;
      mesh.points.push_back(centre + (u * std::cos(angle) + v * std::sin(angle)) * radius);
      if (ring < along) {
        mesh.triangles.push_back({at(ring, i), at(ring, i + 1), at(ring + 1, i + 1)});
        mesh.triangles.push_back({at(ring, i), at(ring + 1, i + 1), at(ring + 1, i)});
      }
    }
  }
  if (capped) {
    const auto centre = static_cast<std::uint32_t>(mesh.points.size());
    mesh.points.push_back(from);
    mesh.points.push_back(to);
    for (int i = 0; i < around; ++i) {
      mesh.triangles.push_back({centre, at(0, i + 1), at(0, i)});
      mesh.triangles.push_back({centre + 1, at(along, i), at(along, i + 1)});
    }
  }
  mesh.labels.assign(mesh.triangles.size(), 0);
  return {mesh, {"pipe"}};
}

inline double polygon_area(double radius, int sides) {
  return sides * std::sin(2 * std::numbers::pi / sides) / 2 * radius * radius;
}

// Into a frame that is oblique to every grid.
inline Vec3 tilted(const Vec3& point) {
  return (Vec3{2, -2, 1} * point.x + Vec3{2, 1, -2} * point.y + Vec3{1, 2, 2} * point.z) / 3;
}

// Turns pairs of radius and height about the tilted z axis. Its points are not shared.
inline geometry::Surface lathed(const std::vector<std::pair<double, double>>& profile, int sides) {
  geometry::Mesh mesh;
  for (std::size_t k = 1; k < profile.size(); ++k) {
    for (int side = 0; side < sides; ++side) {
      const auto corner = [&](std::size_t ring, int turns) {
        const double angle = 2 * std::numbers::pi * ((side + turns) % sides) / sides;
        const auto [radius, z] = profile[ring];
        return tilted({radius * std::cos(angle), radius * std::sin(angle), z});
      };
      if (profile[k - 1].first > 0) {
        mesh.append({{corner(k - 1, 0), corner(k - 1, 1), corner(k, 1)}, {{0, 1, 2}}, {0}});
      }
      if (profile[k].first > 0) {
        mesh.append({{corner(k - 1, 0), corner(k, 1), corner(k, 0)}, {{0, 1, 2}}, {0}});
      }
    }
  }
  return {mesh, {"lathed"}};
}

// Two triangles for each side, in the order x-, x+, y-, y+, z-, z+.
inline geometry::Surface box_surface(Vec3 low, Vec3 high) {
  return {geometry::block_mesh(low, high), {"box"}};
}

// Both surfaces as one, with the first's face names.
inline geometry::Surface joined(geometry::Surface first, geometry::Surface second) {
  second.mesh.labels.assign(second.mesh.triangles.size(), 0);
  first.mesh.append(second.mesh);
  return first;
}

// The bytes of the file.
inline std::string binary_stl(const geometry::Mesh& mesh) {
  std::string bytes(80, ' ');
  const auto append = [&](auto word) { bytes.append(std::bit_cast<std::array<char, 4>>(word).data(), 4); };
  append(static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const geometry::Triangle& triangle : mesh.triangles) {
    bytes.append(12, '\0');
    for (const std::uint32_t point : triangle) {
      for (int axis = 0; axis < 3; ++axis) {
        append(static_cast<float>(mesh.points[point][axis]));
      }
    }
    bytes.append(2, '\0');
  }
  return bytes;
}

}  // namespace bruit::test
