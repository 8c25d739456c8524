// A box's size, sides and driving force. docs/boxes.md describes the keys.
#pragma once

#include "case/case.hpp"
#include "case/table.hpp"

namespace bruit {

// `geometry` is the [geometry] table, which has `box`.
Box read_box(const Table& root, const Table& geometry, const LengthUnit& unit);

}  // namespace bruit
