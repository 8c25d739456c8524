// Vessels drawn at a tilt to the grid, as overrides of examples/pipe.toml: blood in a pipe 10 mm wide.
#pragma once

#include <fmt/format.h>

#include <numbers>
#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bruit::verify {

using Overrides = std::vector<std::string>;

inline constexpr double blood_viscosity = 0.004;
inline constexpr double pipe_width = 0.01;

// The mean speed and the flow at a Reynolds number.
constexpr double pipe_speed(double reynolds) {
  return reynolds * blood_viscosity / 1060 / pipe_width;
}
constexpr double pipe_flow(double reynolds) {
  return pipe_speed(reynolds) * std::numbers::pi / 4 * pipe_width * pipe_width;
}

// Lengths in it are in the pipe's diameters, along the pipe and across it.
struct Frame {
  Vec3 along = unit({1, 2, 3});
  Vec3 across = unit(cross(along, {0.3, -0.9, 0.2}));

  // In the case's millimetres.
  Vec3 to_space(const Vec3& place) const {
    return (along * place.x + across * place.y + cross(along, across) * place.z) * (1e3 * pipe_width);
  }
  std::string text(const Vec3& place) const {
    const Vec3 point = to_space(place);
    return fmt::format("[{}, {}, {}]", point.x, point.y, point.z);
  }

  std::string tube(const std::string& name, const std::vector<Vec3>& places,
                   const std::vector<double>& widths) const {
    std::vector<std::string> points;
    std::vector<std::string> radii;
    for (std::size_t k = 0; k < places.size(); ++k) {
      points.push_back(text(places[k]));
      radii.push_back(fmt::format("\"{} m\"", widths[std::min(k, widths.size() - 1)] * pipe_width / 2));
    }
    return fmt::format(R"(geometry.tubes.{}={{points=[{}], radius=[{}], curve="straight"}})", name,
                       fmt::join(points, ", "), fmt::join(radii, ", "));
  }

  // The pipe with a cosine narrowing two diameters long, whose throat is at 0.
  std::string stenosis(double throat, double before, double behind) const {
    std::vector<Vec3> places = {{-before, 0, 0}};
    std::vector<double> widths = {1};
    for (int k = -20; k <= 20; ++k) {
      places.push_back({k / 20.0, 0, 0});
      widths.push_back(1 - (1 - throat) * (1 + std::cos(std::numbers::pi * k / 20)) / 2);
    }
    places.push_back({behind, 0, 0});
    return tube("pipe", places, widths);
  }
};

inline std::string at_reynolds(double reynolds) {
  return fmt::format("inlets.pipe_start.flow={} m^3/s", pipe_flow(reynolds));
}
inline std::string cells_across(double cells) {
  return fmt::format("grid.spacing={} m", pipe_width / cells);
}

}  // namespace bruit::verify
