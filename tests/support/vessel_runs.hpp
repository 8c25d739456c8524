// What the tests of whole runs of vessels share.
#pragma once

#include <fmt/format.h>

#include "core/series.hpp"
#include "support/meshes.hpp"
#include "support/program.hpp"
#include "support/small_cases.hpp"
#include "support/vessel_checks.hpp"

namespace bruit::test {

inline constexpr double density = 1060;
inline constexpr double viscosity = 0.004;
inline constexpr double mmhg = 133.322387415;

inline Series column(const Result& result, const std::string& name) {
  const auto history = result.history();
  return {history.at("time_s"), history.at(name)};
}

inline std::string stl_case(const std::string& unit = "mm") {
  return fmt::format("grid.spacing = '0.5 mm'\ngeometry = {{ surface = 'vessel.stl', unit = '{}' }}\n", unit);
}

inline std::string opening(const std::string& table, const Vec3& at, const std::string& rule) {
  return fmt::format("{} = {{ at = [{}, {}, {}], {} }}\n", table, at.x, at.y, at.z, rule);
}

// Along z, and open at both ends.
inline geometry::Surface duct(const Vec3& low, const Vec3& high) {
  return without(box_surface(low, high), {8, 9, 10, 11});
}

// A pipe of 12 mm whose throat, at z = 18, has a quarter of its area.
inline std::string stenosis(double behind) {
  return fmt::format(R"(grid.spacing = "1 mm"
geometry.unit = "mm"
geometry.tubes.pipe.points = [[0, 0, 0], [0, 0, 6], [0, 0, 18], [0, 0, 30], [0, 0, {}]]
geometry.tubes.pipe.radius = ["6 mm", "6 mm", "3 mm", "6 mm", "6 mm"]
outlets.pipe_end.pressure = "0 Pa"
)",
                     18 + behind);
}

}  // namespace bruit::test
