// Places, as messages give them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/short_list.hpp"
#include "core/vec.hpp"

namespace bruit::surface {

inline std::string place(const Vec3& point) {
  const auto shown = [&](double value) { return std::abs(value) < 1e-9 * norm(point) ? 0 : value; };
  return fmt::format("({:.6g}, {:.6g}, {:.6g})", shown(point.x), shown(point.y), shown(point.z));
}

// "2 holes at (...), (...)".
inline std::string counted_places(const std::string& noun, const std::vector<Vec3>& points) {
  std::vector<std::string> places(points.size());
  std::ranges::transform(points, places.begin(), place);
  return fmt::format("{} {}{} at {}", points.size(), noun, points.size() == 1 ? "" : "s", short_list(places));
}

}  // namespace bruit::surface
