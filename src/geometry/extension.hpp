// How far an opening can be drawn out before it runs into the vessel or another opening's extension.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "geometry/shape.hpp"

namespace bruit::geometry {

// Each length is the wanted one, or less where something is in the way. `spacing` is the size of the
// smallest obstacle that matters. Of two extensions that meet, the longer gives way, unless only one is
// optional.
std::vector<double> clear_lengths(const Shape& shape, std::span<const double> wanted, double spacing,
                                  const std::function<bool(std::size_t)>& is_optional = {});

}  // namespace bruit::geometry
