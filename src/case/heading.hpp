// The heading of a column is a name and perhaps a unit: "Flow (mL/s)", "Rp_dyn_s_per_cm5", "flowRateLPM".
#pragma once

#include "case/delimited.hpp"
#include "case/units.hpp"

namespace bruit {

struct Heading {
  explicit Heading(std::string written = "", int on_line = 0);

  std::string text;
  int line = 0;
  std::vector<std::string> words;  // in lower case, without "in", "per" and "unit"
  std::string name;                // those before any bracket or unit, run together
  std::vector<std::string> unit;   // the last run of those that name units
  bool has_factor = false;         // such as 10^-6
  bool has_remark = false;         // more follows the name than the unit

  // `list` has spaces between its words.
  bool has(std::string_view list) const;

  // In SI, if the unit is one of this dimension.
  std::optional<double> size(const Dimension& dimension) const;
};

// Such as "s,mL/s" or "[-],[mmHg]".
bool is_row_of_units(const Delimited::Row& row);

// The cells of the table's row at this index, each with its part of any row of units below.
std::vector<Heading> headings_in(const Delimited& table, std::size_t row);

}  // namespace bruit
