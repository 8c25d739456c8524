// A table with a row for each outlet. Its columns are found by their headings, never by their order.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "core/error.hpp"
#include "models/vessel/windkessels/listed.hpp"

namespace bruit::vessel {
namespace {

// Such as "Rp_dyn_s_per_cm5", "C (mL/mmHg)" or "distal_pressure_pa".
struct Heading {
  enum Role { proximal, compliance, distal, distal_pressure, x, y, z, roles };

  Role role = proximal;
  std::string unit;  // as written, and perhaps empty
};

// In the order of Role, in lower case and without blanks. A bare R is left out, since authors differ on it.
constexpr std::array<std::string_view, Heading::roles> spellings = {
    " rp r1 rprox rproximal proximal proximalresistance rc zc ",
    " c compliance capacitance ",
    " rd r2 rdist rdistal distal distalresistance ",
    " pd pv pout pref pdist pdistal distalpressure venouspressure ",
    " x ",
    " y ",
    " z "};

// Headings are often all in one letter case.
std::string with_its_case(const std::string& word) {
  for (const char* known :
       {"Pa", "kPa", "mmHg", "mL", "L", "N", "WU", "dyn", "cm", "m", "g", "kg", "s", "per", "in"}) {
    if (lower_case(word) == lower_case(known)) {
      return known;
    }
  }
  return word;
}

struct Factor {
  std::string name;
  int power = 1;
  bool negative = false;  // its power has a minus sign
};

// None if a number stands alone, as in "10^8 Pa s/m3", or there is a sign that may be a prefix.
std::optional<std::vector<Factor>> factors_of(std::string_view unit) {
  const std::string text =
      replaced(replaced(replaced(plain_typography(unit), "^", ""), "**", ""), "mm Hg", "mmHg");
  std::vector<Factor> factors;
  for (auto next = text.begin(); next != text.end();) {
    if (is_digit(*next) || !is_ascii(*next)) {
      return std::nullopt;
    }
    const auto end = std::find_if_not(next, text.end(), is_letter);
    if (end == next) {
      ++next;
      continue;
    }
    Factor factor{with_its_case({next, end})};
    factor.negative = text.end() - end >= 2 && end[0] == '-' && is_digit(end[1]);
    next = end + (factor.negative ? 1 : 0);
    if (next != text.end() && is_digit(*next)) {
      factor.power = *next++ - '0';
    }
    if (factor.name != "per" && factor.name != "in") {
      factors.push_back(factor);
    }
  }
  return factors;
}

// None for a column of anything else.
std::optional<Heading> parse_heading(std::string_view text) {
  std::optional<Heading> longest;
  std::string start;
  for (std::size_t k = 0; k < text.size() && start.size() < 20 && text[k] != '(' && text[k] != '['; ++k) {
    const auto in_word = [&](std::size_t at) {
      return at < text.size() && (is_letter(text[at]) || is_digit(text[at]));
    };
    if (!in_word(k)) {
      if (std::string_view(" _-.").find(text[k]) == std::string_view::npos) {
        break;
      }
      continue;
    }
    start += lower_case(text.substr(k, 1));
    for (int role = 0; role < Heading::roles && !in_word(k + 1); ++role) {
      if (spellings[role].find(" " + start + " ") != std::string_view::npos) {
        longest = {static_cast<Heading::Role>(role), std::string(trimmed(text.substr(k + 1)))};
      }
    }
  }
  return longest;
}

// The dimension is known, so it decides which factors divide. The first does only if it says so, which keeps
// an elastance from passing for a compliance.
// The size in SI of a unit as headings write it, where "Pa_s_m3" leaves out the division.
std::optional<double> heading_unit(std::string_view unit, const Dimension& dimension) {
  const std::optional<std::vector<Factor>> factors = factors_of(unit);
  if (!factors || factors->empty() || factors->size() > 4) {
    return std::nullopt;
  }
  for (unsigned dividing = 0; dividing < 1U << factors->size(); dividing += 2) {
    std::string text;
    for (std::size_t k = 0; k < factors->size(); ++k) {
      const Factor& factor = (*factors)[k];
      const bool divides = factor.negative || (dividing >> k & 1) != 0;
      text += fmt::format("{}{}^{}", k == 0 ? "" : "*", factor.name, divides ? -factor.power : factor.power);
    }
    try {
      return unit_in_si(text, dimension);
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

// How well a heading suits the column of names: 0 is best, and none if it does not.
std::optional<int> rank_as_name(std::string_view text) {
  constexpr std::array<std::string_view, 11> names = {
      "", "face", "outlet", "opening", "cap", "boundary", "patch", "surface", "vessel", "branch", "artery"};
  std::string word = lower_case(text);
  std::erase_if(word, [](char letter) { return !is_letter(letter); });
  const auto found = std::ranges::find(names, replaced(word, "name", ""));
  return found == names.end() || word.empty() ? std::nullopt : std::optional<int>(found - names.begin());
}

using Row = Delimited::Row;

constexpr std::array<Dimension, Heading::roles> dimensions = {
    dimension::resistance, dimension::compliance, dimension::resistance, dimension::pressure,
    dimension::length,     dimension::length,     dimension::length};

struct Column {
  std::size_t place = 0;
  std::string heading;
  std::optional<double> unit;
};

using Columns = std::array<std::optional<Column>, Heading::roles>;

bool has_the_headings(const Row& row) {
  std::array<bool, Heading::roles> found{};
  for (const std::string& cell : row.cells) {
    if (const std::optional<Heading> heading = parse_heading(cell)) {
      found[heading->role] = true;
    }
  }
  return found[Heading::proximal] && found[Heading::compliance] && found[Heading::distal];
}

// Leaves only the rows below them in the table. NumPy writes its headings as a comment.
Row take_headings(Delimited& table) {
  for (const std::vector<Row>* rows : {&table.rows, &table.comments}) {
    if (const auto found = std::ranges::find_if(*rows, has_the_headings); found != rows->end()) {
      Row headings = *found;
      std::erase_if(table.rows, [&](const Row& row) { return row.line <= headings.line; });
      return headings;
    }
  }
  table.refuse(1,
               "no line has the headings Rp, C and Rd (or R1, C and R2, or proximal, compliance and distal), "
               "and this is no rcrt.dat; head the columns, as in "
               "\"name, Rp (dyn s/cm^5), C (cm^5/dyn), Rd (dyn s/cm^5)\"");
}

// A row of units may stand under the headings.
Row take_units(Delimited& table, const Row& headings) {
  const auto starts_a_number = [](std::string_view cell) { return cell_number(cell) || take_number(cell); };
  if (table.rows.empty() || std::ranges::any_of(table.rows[0].cells, starts_a_number)) {
    return {headings.line, {}, {}};
  }
  Row units = table.rows[0];
  table.check_width(units, headings);
  table.rows.erase(table.rows.begin());
  return units;
}

// Its size, if the text holds a unit at all.
std::optional<double> stated_unit(const Delimited& table, int line, std::string_view text,
                                  const Column& column, const Dimension& dimension) {
  if (text.find_first_not_of(" _-.()[]") == std::string_view::npos) {
    return std::nullopt;
  }
  const std::optional<double> unit = heading_unit(text, dimension);
  if (!unit) {
    table.refuse(line, fmt::format("the column {} has {} for its unit of {}; write one such as ({}), with no "
                                   "factor in it, or leave it out and give windkessels.units",
                                   toml_string(column.heading), toml_string(text), dimension.name,
                                   dimension.spoken[0]));
  }
  return unit;
}

Columns find_columns(const Delimited& table, const Row& headings, const Row& units) {
  Columns columns;
  for (std::size_t place = 0; place < headings.cells.size(); ++place) {
    const std::optional<Heading> heading = parse_heading(headings.cells[place]);
    if (!heading) {
      continue;
    }
    Column column{place, headings.cells[place], {}};
    if (const std::optional<Column>& other = columns[heading->role]) {
      table.refuse(
          headings.line,
          fmt::format(
              "{} and {} seem to head the same quantity; keep one each of Rp (proximal), C and Rd (distal)",
              toml_string(other->heading), toml_string(column.heading)));
    }
    const bool below = !units.cell(place).empty();
    column.unit =
        stated_unit(table, units.line, below ? heading->unit + " " + units.cells[place] : heading->unit,
                    column, dimensions[heading->role]);
    columns[heading->role] = column;
  }
  if (const auto axes = std::count_if(columns.begin() + Heading::x, columns.end(),
                                      [](const auto& column) { return column.has_value(); });
      axes % 3 != 0) {
    table.refuse(headings.line,
                 "an outlet's place needs all of the columns x, y and z; add the rest, or rename these");
  }
  return columns;
}

// Gives the case's units to the columns that have none, and refuses those that differ.
void apply_units(Columns& columns, const Table& keys, const std::optional<RcrUnits>& units,
                 const LengthUnit& length) {
  for (int role = 0; role < Heading::roles; ++role) {
    std::optional<Column>& column = columns[role];
    if (column && role >= Heading::x) {
      column->unit = column->unit.value_or(length.metres);
    } else if (column && units) {
      const double size = role == Heading::compliance        ? units->compliance()
                          : role == Heading::distal_pressure ? units->pressure
                                                             : units->resistance();
      if (std::abs(column->unit.value_or(size) / size - 1) > 1e-6) {
        keys.get("units", "")
            .refuse(fmt::format("the column {} has another unit; correct one of them, or remove this",
                                toml_string(column->heading)));
      }
      column->unit = column->unit.value_or(size);
    }
  }
}

std::optional<std::size_t> find_names(const Delimited& table, const Row& headings, const Table& keys) {
  if (const std::optional<Value> given = keys.find("name_column")) {
    const auto found = std::ranges::find(headings.cells, lower_case(trimmed(given->text())), lower_case);
    if (found == headings.cells.end()) {
      given->refuse(
          fmt::format("the table has no such column; give one of {}", fmt::join(headings.cells, ", ")));
    }
    return found - headings.cells.begin();
  }
  const auto best = std::ranges::min_element(
      headings.cells, {}, [](const std::string& cell) { return rank_as_name(cell).value_or(99); });
  if (rank_as_name(*best)) {
    return best - headings.cells.begin();
  }
  const bool first_has_words =
      !parse_heading(headings.cells[0]) && !table.rows.empty() && !cell_number(table.rows[0].cell(0));
  return first_has_words ? std::optional<std::size_t>(0) : std::nullopt;
}

// A distal pressure under a heading that is not known would otherwise be lost without a word.
void warn_of_pressures(const Row& headings, const Table& keys) {
  for (const std::string& cell : headings.cells) {
    const std::string text = lower_case(cell);
    const bool is_symbol =
        text.starts_with('p') && std::ranges::find_if_not(text, is_letter) - text.begin() <= 4;
    if (!parse_heading(cell) &&
        (is_symbol || text.find("press") != std::string::npos || text.find("mmhg") != std::string::npos)) {
      keys.warn(fmt::format("the column {} is not used; head it Pd if it is the distal pressure",
                            toml_string(cell)));
    }
  }
}

double value_in(const Delimited& table, const Row& row, const Column& column, const Dimension& dimension) {
  const std::string_view cell = row.cell(column.place);
  if (const std::optional<double> number = cell_number(cell)) {
    if (!column.unit && *number != 0) {
      table.refuse(
          row.line,
          fmt::format(
              R"(the column {} has no unit; put one in its heading, as in ({}), or set windkessels.units to "cgs", "si", "mm-g-s" or "mmHg-mL-s")",
              toml_string(column.heading), dimension.spoken[0]));
    }
    return *number * column.unit.value_or(1);
  }
  try {
    return parse_quantity(cell, dimension);
  } catch (const InputError& error) {
    table.refuse(row.line,
                 fmt::format("under {}, {}, or a plain number", toml_string(column.heading), error.what()));
  }
}

}  // namespace

std::vector<ListedWindkessel> read_rcr_table(Delimited table, const Table& keys,
                                             const std::optional<RcrUnits>& units, const LengthUnit& length) {
  const Row headings = take_headings(table);
  Columns columns = find_columns(table, headings, take_units(table, headings));
  apply_units(columns, keys, units, length);
  const std::optional<std::size_t> names = find_names(table, headings, keys);
  warn_of_pressures(headings, keys);
  check_decimal_mark(table);

  std::vector<ListedWindkessel> listed;
  for (const Row& row : table.rows) {
    table.check_width(row, headings);
    if (names && row.cell(*names).empty()) {
      table.refuse(row.line,
                   "this row has no name; give it its outlet's, or start it with # if it is a remark");
    }
    std::array<double, Heading::roles> values{};
    for (int role = 0; role < Heading::roles; ++role) {
      values[role] = columns[role] ? value_in(table, row, *columns[role], dimensions[role]) : 0;
    }
    listed.push_back({std::string(names ? row.cell(*names) : ""),
                      fmt::format("{}:{}", table.file.string(), row.line),
                      {values[Heading::proximal], values[Heading::compliance], values[Heading::distal],
                       values[Heading::distal_pressure]},
                      columns[Heading::x]
                          ? std::optional(Vec3{values[Heading::x], values[Heading::y], values[Heading::z]})
                          : std::nullopt});
  }
  return listed;
}

}  // namespace bruit::vessel
