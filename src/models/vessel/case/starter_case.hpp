// The commented case file that `bruit init` prints.
#pragma once

#include "case/units.hpp"
#include "geometry/opening.hpp"

namespace bruit::vessel {

// The files' paths are written as given, so they must be absolute or relative to where the case will be
// saved. Openings are in metres. Throws InputError if there are fewer than two. `more_geometry` follows the
// keys of [geometry]. `lumens` has the lumen of each opening, if there may be several.
std::string starter_case(const std::vector<std::string>& files, const LengthUnit& unit,
                         const std::vector<geometry::Opening>& openings,
                         const std::string& more_geometry = "", const std::vector<int>& lumens = {});

}  // namespace bruit::vessel
