// What the headings of a waveform's two columns say that they hold.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "case/delimited.hpp"

namespace bruit {

struct StatedUnit {
  std::string name;
  double si = 1;
  int line = 0;
};

// `other` is another quantity, or any in a unit that is not understood.
enum class Holding { unstated, time, phase, count, flow, speed, other };

struct ColumnHeading {
  std::string text;  // with its part of a row of units
  int line = 0;
  Holding holds = Holding::unstated;
  std::optional<StatedUnit> unit = {};
};

struct ColumnHeadings {
  ColumnHeading times;
  ColumnHeading values;
};

// Both are unstated if no line of the `header` heads the columns.
ColumnHeadings column_headings(const std::vector<Delimited::Row>& header);

}  // namespace bruit
