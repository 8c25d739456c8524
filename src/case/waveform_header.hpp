// What the text above a waveform's numbers says: its words, the headings of the columns, and the units.
#pragma once

#include <map>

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

struct HeaderWord {
  std::string text;        // in lower case
  bool bracketed = false;  // it is all that stands between two brackets
};

// Without "in" and "per".
std::vector<HeaderWord> header_words(const std::string& line);

// In SI, by their names in lower case.
using UnitSizes = std::map<std::string, double>;

const UnitSizes& time_units();
const UnitSizes& volume_units();
const UnitSizes& length_units();

struct StatedUnits {
  std::optional<StatedUnit> time;
  std::optional<StatedUnit> flow;
  std::optional<StatedUnit> speed;
  ColumnHeadings headings;
};

// Each goes by the line nearest to the numbers that names it.
StatedUnits stated_units(const std::vector<Delimited::Row>& header);

}  // namespace bruit
