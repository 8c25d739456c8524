// The units that the text above a waveform's numbers names.
#pragma once

#include <optional>
#include <vector>

#include "case/column_headings.hpp"

namespace bruit {

struct StatedUnits {
  std::optional<StatedUnit> time;
  std::optional<StatedUnit> flow;
  std::optional<StatedUnit> speed;
  ColumnHeadings headings;
};

// Each goes by the line nearest to the numbers that names it.
StatedUnits stated_units(const std::vector<Delimited::Row>& header);

}  // namespace bruit
