// The order and the names of a vessel's openings.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "geometry/opening.hpp"

namespace bruit::geometry::closing {

// Indices by falling area. Areas within 0.1% go by rising x, then y, then z, so that round-off decides
// nothing.
std::vector<std::size_t> order_openings(const std::vector<Opening>& openings);

// Numbers the openings that have no name, and those that share one, in the order in which they stand.
void name_openings(std::vector<Opening>& openings);

}  // namespace bruit::geometry::closing
