// The table [windkessels], which takes many outlets' values from one file.
#pragma once

#include <vector>

#include "case/windkessels/listed.hpp"

namespace bruit {

// With names that differ, and values that are finite and not negative. None if there is no such table.
std::vector<ListedWindkessel> read_windkessels(const Table& root, const LengthUnit& length);

}  // namespace bruit
