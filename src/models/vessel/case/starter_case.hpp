// The commented case file that `bruit init` prints.
#pragma once

#include <set>

#include "case/units.hpp"
#include "geometry/opening.hpp"

namespace bruit::vessel {

// Lines of comments, to follow the first inlet and the outlets.
struct Offers {
  std::string inlet;
  std::string outlets;
};

// The heading and the `at` of an opening's table among the "inlets" or the "outlets". Its name is changed if
// it is among those `used`, which it joins.
std::string opening_table(std::string_view group, const geometry::Opening& opening, const LengthUnit& unit,
                          std::set<std::string>& used);

// The files' paths are written as given, so they must be absolute or relative to where the case will be
// saved. Openings are in metres. Throws InputError if there are fewer than two. `more_geometry` follows the
// keys of [geometry]. `lumens` has the lumen of each opening, if there may be several.
std::string starter_case(const std::vector<std::string>& files, const LengthUnit& unit,
                         const std::vector<geometry::Opening>& openings,
                         const std::string& more_geometry = "", const std::vector<int>& lumens = {},
                         const Offers& offers = {});

}  // namespace bruit::vessel
