// What messages say of a shape: its places, and doubts about its unit.
#pragma once

#include <optional>
#include <string>

#include "case/case.hpp"
#include "geometry/shape.hpp"

namespace bruit::study {

// If the shape is too large to be a blood vessel, says so with the unit that would make it one.
std::optional<std::string> doubt_about_size(const geometry::Shape& shape, const LengthUnit& unit);

// The unit in which the shape's largest opening would be most like an artery's.
std::string likely_unit(const geometry::Shape& shape, const LengthUnit& unit);

// Such as "(1.2, -3.4, 5.6) mm".
std::string place_text(const Vec3& place, const LengthUnit& unit);

}  // namespace bruit::study
