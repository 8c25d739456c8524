// Places, as messages give them.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bruit::surface {

inline std::string place(const Vec3& point) {
  return fmt::format("({:.6g}, {:.6g}, {:.6g})", point.x, point.y, point.z);
}

// "2 holes at (...), (...)". A badly damaged file must not bury the other messages, so the list is cut short.
inline std::string counted_places(const std::string& noun, const std::vector<Vec3>& points) {
  constexpr std::size_t most = 8;
  std::string text = fmt::format("{} {}{} at ", points.size(), noun, points.size() == 1 ? "" : "s");
  for (std::size_t i = 0; i < points.size() && i < most; ++i) {
    text += (i == 0 ? "" : ", ") + place(points[i]);
  }
  return points.size() > most ? text + " and elsewhere" : text;
}

}  // namespace bruit::surface
