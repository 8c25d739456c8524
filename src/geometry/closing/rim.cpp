#include "geometry/closing/rim.hpp"

#include <array>
#include <cmath>
#include <utility>

namespace bruit::geometry::closing {
namespace {

// The direction most nearly square to all the wall's normals, by inverse iteration on their second moments.
Vec3 direction_along_wall(const Rim& rim) {
  std::array<Vec3, 3> moments{Vec3{1e-6, 0, 0}, Vec3{0, 1e-6, 0}, Vec3{0, 0, 1e-6}};
  for (const Vec3& normal : rim.beside) {
    for (int row = 0; row < 3; ++row) {
      moments[row] += normal * normal[row];
    }
  }
  const auto& [a, b, c] = moments;
  Vec3 direction = rim.normal;
  for (int step = 0; step < 8; ++step) {
    direction = unit(cross(b, c) * direction.x + cross(c, a) * direction.y + cross(a, b) * direction.z);
  }
  return direction;
}

Vec3 axis_of_tube(const std::vector<Vec3>& points, const Rim& rim) {
  const Vec3 axis = direction_along_wall(rim);
  const auto count = static_cast<double>(rim.loop.size());
  double tilt = 0;
  double disc = 0;
  for (std::size_t i = 0; i < rim.loop.size(); ++i) {
    const Vec3 across = cross(points[rim.loop[i]] - rim.centre, axis);
    tilt += (rim.beside[i] == Vec3{} ? 1 : std::abs(dot(rim.beside[i], axis))) / count;
    disc += std::numbers::pi * dot(across, across) / count;
  }
  // A slot along a pipe has no area when it is seen along the pipe.
  const double cosine = dot(axis, rim.normal);
  return tilt < 0.25 && cosine > 0.4 && rim.area * cosine > 0.65 * disc ? axis : Vec3{};
}

}  // namespace

Rim measure_rim(const std::vector<Vec3>& points, std::vector<std::uint32_t> loop, std::vector<Vec3> beside) {
  Rim rim;
  rim.loop = std::move(loop);
  rim.beside = std::move(beside);
  const std::size_t n = rim.loop.size();
  const auto point = [&](std::size_t i) { return points[rim.loop[i % n]] - points[rim.loop[0]]; };

  Vec3 projected;
  Vec3 centre;
  double length = 0;
  for (std::size_t i = 0; i < n; ++i) {
    const double step = norm(point(i + 1) - point(i));
    projected += cross(point(i), point(i + 1)) / 2;
    centre += (point(i) + point(i + 1)) * (step / 2);
    length += step;
  }
  centre = centre / length;
  rim.centre = points[rim.loop[0]] + centre;
  rim.area = norm(projected);
  if (rim.area == 0) {
    return rim;
  }
  rim.normal = projected / rim.area;

  double spread = 0;
  for (std::size_t i = 0; i < n; ++i) {
    const Vec3 edge = point(i + 1) - point(i);
    const Vec3 outwards = cross(edge, rim.normal);
    const double share = norm(edge) / length;
    const double a = dot(point(i) - centre, rim.normal);
    const double b = dot(point(i + 1) - centre, rim.normal);
    const double cosine = dot(rim.beside[i], rim.normal);
    rim.perimeter += norm(outwards);
    spread += share * (a * a + a * b + b * b) / 3;
    rim.lean += share * cosine;
    rim.level += cosine > 0.94 ? share : 0;
    rim.blunt += cosine > 0.82 ? share : 0;
    rim.concave += dot(rim.beside[i], outwards) < -0.5 * norm(edge) ? share : 0;
  }
  rim.roughness = std::sqrt(spread) * rim.perimeter / (2 * rim.area);
  rim.axis = axis_of_tube(points, rim);
  return rim;
}

bool ends_a_tube(const Rim& rim, double surface_area) {
  // Deep teeth make a rim rough, and long when they are seen aslant, but the wall still goes round a tube.
  const bool encircles = rim.axis != Vec3{};
  if (rim.level > 0.1 || (rim.roundness() < 0.02 && !encircles)) {
    return false;
  }
  const bool flat = rim.roughness < 0.05;
  // A few triangles on a crease or a spike can look like this too, so only a clean duct's end will do.
  if (rim.loop.size() < 8) {
    return flat && std::abs(rim.lean) < (rim.loop.size() == 3 ? 0.05 : 0.3) && rim.area > 2e-4 * surface_area;
  }
  // A slot along a coarse pipe is long and curved, where a wide duct's end is long and flat.
  if (!flat && !encircles && (rim.roughness > 0.5 || rim.roundness() < 0.4)) {
    return false;
  }
  const bool nozzle = flat && rim.roundness() > 0.97;
  return rim.lean > -0.8 && rim.lean < (nozzle ? 0.75 : 0.48);
}

}  // namespace bruit::geometry::closing
