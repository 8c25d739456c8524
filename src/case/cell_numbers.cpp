#include "case/cell_numbers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string>

#include "case/text.hpp"
#include "io/words.hpp"

namespace bruit {
namespace {

// Such as "1,250", but not "0,125", "1,25" or "1,2e3".
bool may_be_thousands(std::string_view cell, char mark) {
  const auto first = cell.find_first_of("0123456789");
  const auto place = cell.find(mark);
  return place > first && place <= first + 3 && cell[first] != '0' && cell.size() == place + 4 &&
         cell.find_first_of("eEdD") == std::string_view::npos;
}

// How a table uses the point, or the comma.
struct MarkUse {
  std::string example;  // one that may mark thousands, if there is such a one
  int line = 0;
  bool surely_decimal = false;
  bool doubtful = false;
};

MarkUse use_of(const Delimited& table, char mark) {
  MarkUse use;
  for (const Delimited::Row& row : table.rows) {
    for (const std::string& cell : row.cells) {
      if (cell.find(mark) == std::string::npos || !cell_number(cell)) {
        continue;
      }
      const bool doubtful = may_be_thousands(cell, mark);
      if (use.example.empty() || (doubtful && !use.doubtful)) {
        use.example = cell;
        use.line = row.line;
      }
      (doubtful ? use.doubtful : use.surely_decimal) = true;
    }
  }
  return use;
}

}  // namespace

std::optional<double> cell_number(std::string_view cell) {
  if (cell.size() > 2 && cell.starts_with('\'') && cell.ends_with('\'')) {
    cell = cell.substr(1, cell.size() - 2);
  }
  const std::optional<double> number =
      io::fortran_number(replaced(replaced(std::string(cell), ",", "."), "\u2212", "-"));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

void check_decimal_mark(const Delimited& table) {
  const MarkUse comma = use_of(table, ',');
  const MarkUse point = use_of(table, '.');
  const auto refuse = [&](const MarkUse& use, std::string_view mark, std::string_view reason) {
    table.refuse(use.line,
                 fmt::format("the {} in {} may mark decimals or thousands{}; write every number with "
                             "a decimal point and no thousands separator{}",
                             mark, toml_string(use.example), reason,
                             mark == "point" ? ", and part the columns with commas" : ""));
  };
  if (!comma.example.empty() && (!point.example.empty() || !comma.surely_decimal)) {
    refuse(comma, "comma", point.example.empty() ? "" : ", since other numbers have a point");
  }
  if (table.separator == ';' && point.doubtful && !point.surely_decimal) {
    refuse(point, "point", ", since semicolons go with decimal commas");
  }
}

}  // namespace bruit
