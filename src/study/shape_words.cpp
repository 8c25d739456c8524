#include "study/shape_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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
