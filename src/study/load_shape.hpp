// A geometry from its files or its tubes, in metres.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "case/case.hpp"
#include "geometry/shape.hpp"

namespace bruit::study {

struct LoadedShape {
  std::shared_ptr<const geometry::Shape> shape;
  std::vector<std::string> warnings;
};

LoadedShape load_shape(const Case::Geometry& geometry);

// If the shape is too large to be a blood vessel, says so with the unit that would make it one.
std::optional<std::string> doubt_about_size(const geometry::Shape& shape, const LengthUnit& unit);

// The unit in which the shape's largest opening would be most like an artery's.
std::string likely_unit(const geometry::Shape& shape, const LengthUnit& unit);

// Such as "(1.2, -3.4, 5.6) mm".
std::string place_text(const Vec3& place, const LengthUnit& unit);

}  // namespace bruit::study
