// A box as TOML, for case_text.
#pragma once

#include <string>

#include "case/case.hpp"

namespace bruit {

// Its keys in [geometry].
std::string box_extent_text(const Box& box, const LengthUnit& unit);
// All its other tables.
std::string box_text(const Box& box, const LengthUnit& unit);

}  // namespace bruit
