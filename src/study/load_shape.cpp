#include "study/load_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "geometry/close_vessel.hpp"
#include "geometry/surface_shape.hpp"
#include "geometry/tube_shape.hpp"
#include "io/read_surface.hpp"

namespace bruit::study {
namespace {

double widest_opening(const geometry::Shape& shape) {
  double widest = 0;
  for (const geometry::Opening& opening : shape.openings()) {
    widest = std::max(widest, 2 * opening.radius());
  }
  return widest;
}

}  // namespace

LoadedShape load_shape(const Case::Geometry& geometry) {
  if (geometry.surface.empty()) {
    return {std::make_shared<geometry::TubeShape>(geometry.tubes), {}};
  }
  geometry::Surface surface = io::read_surface(geometry.surface);
  try {
    geometry::VesselSurface closed = geometry::close_vessel(std::move(surface));
    std::vector<std::string> warnings = closed.warnings;
    return {std::make_shared<geometry::SurfaceShape>(std::move(closed), geometry.unit.metres),
            std::move(warnings)};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", geometry.surface[0].string(), error.what()));
  }
}

std::string likely_unit(const geometry::Shape& shape, const LengthUnit& unit) {
  const double width = widest_opening(shape) / unit.metres;
  const std::vector<LengthUnit> units = {{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"um", 1e-6}};
  const auto oddness = [&](const LengthUnit& candidate) {
    return std::abs(std::log(width * candidate.metres / 0.012));
  };
  return std::ranges::min(units, {}, oddness).name;
}

std::optional<std::string> doubt_about_size(const geometry::Shape& shape, const LengthUnit& unit) {
  if (widest_opening(shape) < 0.1) {
    return std::nullopt;
  }
  const Vec3 size = shape.bounds().size();
  return fmt::format(
      "in {} this vessel is {:.3g} m long and {:.3g} m wide at an opening, which no blood vessel "
      "is; its unit is probably \"{}\"",
      unit.name, std::max({size.x, size.y, size.z}), widest_opening(shape), likely_unit(shape, unit));
}

std::string place_text(const Vec3& place, const LengthUnit& unit) {
  const Vec3 scaled = place / unit.metres;
  return fmt::format("({:.4g}, {:.4g}, {:.4g}) {}", scaled.x, scaled.y, scaled.z, unit.name);
}

}  // namespace bruit::study
