#include "geometry/closing/rim.hpp"

#include <cmath>
#include <utility>

namespace bruit::geometry::closing {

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
  return rim;
}

bool ends_a_tube(const Rim& rim, double surface_area) {
  if (rim.level > 0.1 || rim.roundness() < 0.02) {
    return false;
  }
  const bool flat = rim.roughness < 0.05;
  // A few triangles on a crease or a spike can look like this too, so only a clean duct's end will do.
  if (rim.loop.size() < 8) {
    return flat && std::abs(rim.lean) < (rim.loop.size() == 3 ? 0.05 : 0.3) && rim.area > 2e-4 * surface_area;
  }
  // A slot along a coarse pipe is long and curved, where a wide duct's end is long and flat.
  if (!flat && (rim.roughness > 0.5 || rim.roundness() < 0.4)) {
    return false;
  }
  const bool nozzle = flat && rim.roundness() > 0.97;
  return rim.lean > -0.8 && rim.lean < (nozzle ? 0.75 : 0.48);
}

}  // namespace bruit::geometry::closing
