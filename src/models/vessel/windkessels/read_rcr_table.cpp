// A table with a row for each outlet. Its columns are found by their headings, never by their order.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/heading.hpp"
#include "case/text.hpp"
#include "models/vessel/windkessels/listed.hpp"

namespace bruit::vessel {
namespace {

using Row = Delimited::Row;

struct Column {
  enum Role { proximal, compliance, distal, distal_pressure, x, y, z, roles };

  std::size_t place = 0;
  std::string heading;
  std::optional<double> unit;
};

using Columns = std::array<std::optional<Column>, Column::roles>;

// In the order of Role. A bare R is left out, since authors differ on it.
constexpr std::array<std::string_view, Column::roles> spellings = {
    "rp r1 rprox rproximal proximal proximalresistance rc zc",
    "c compliance capacitance",
    "rd r2 rdist rdistal distal distalresistance",
    "pd pv pout pref pdist pdistal distalpressure venouspressure",
    "x",
    "y",
    "z"};
// These are in mmHg more often than in the Windkessels' units, so they must name their own.
constexpr std::string_view clinical_spellings =
    "cvp rap pra pcv pven pvenous centralvenouspressure rightatrialpressure";
constexpr std::string_view arterial_pressures =
    "map sbp dbp bp pmean meanpressure psys pdia pdias pmax pmin pinit initialpressure pulsepressure "
    "bloodpressure systolicpressure diastolicpressure meanarterialpressure systolic diastolic arterial blood";
// A heading that has only these words is not that of a pressure.
constexpr std::string_view harmless_words =
    "a d l n q r c rp rd rt rtot rtotal ctot qmean pi ri area diameter diam radius length out flow rate age "
    "velocity split share fraction perc percent percentage prop ratio weight mean target total resistance "
    "tau \u03C4 time constant id index no number unnamed 0 pos position order generation label type group "
    "part name face cap outlet surface patch branch vessel patient case years sex bsa hr bpm mm cm mm2 cm2";
// Those of resistances and compliances hold them too.
constexpr std::string_view pressure_unit =
    R"((?i)(?<![/a-z])(mm ?hg|cm ?h2o|(?-i:[kh]?Pa)|torr|m?bar|dyne?s?/cm\^?[2\u00B2])(?![a-z]|[^\w,;]{0,2}(s|sec|min|ml)\b))";

constexpr std::array<Dimension, Column::roles> dimensions = {
    dimension::resistance, dimension::compliance, dimension::resistance, dimension::pressure,
    dimension::length,     dimension::length,     dimension::length};

// `roles` for a column of anything else.
int role_of(const Heading& heading) {
  if (is_among(heading.name, clinical_spellings) && !heading.unit.empty()) {
    return Column::distal_pressure;
  }
  return static_cast<int>(
      std::ranges::find_if(spellings, [&](auto list) { return is_among(heading.name, list); }) -
      spellings.begin());
}

bool heads_the_table(const Row& row) {
  std::array<bool, Column::roles + 1> found{};
  for (const std::string& cell : row.cells) {
    found[role_of(Heading(cell))] = true;
  }
  return found[Column::proximal] && found[Column::compliance] && found[Column::distal];
}

// As "CVP = 10 mmHg" does, and "Fitted to 120/80 mmHg" does not.
bool may_give_distal_pressure(const Row& remark) {
  const Heading words(remark.text);
  const bool is_distal =
      words.has(clinical_spellings) ||
      matches(remark.text, R"((?i)\bp_?(d|out|ref|dist|distal)\b|(venous|distal|atrial|outlet).pressure)");
  const bool is_arterial = words.has(arterial_pressures) || matches(remark.text, R"(\d/\d|[Mm]ean.pres)");
  return !remark.comment && matches(remark.text, R"((?<![\w^])[0.]*+[1-9])") &&
         (is_distal ||
          (!is_arterial && matches(rewritten(remark.text, pressure_unit, "@"), R"(\d ?@|@\W*\d)")));
}

// Leaves only the outlets' rows in the table. NumPy writes its headings as a comment.
std::vector<Heading> take_headings(Delimited& table) {
  std::vector<Row>& rows = table.rows;
  const auto last_title = rows.begin() + std::min<std::ptrdiff_t>(std::ssize(rows), 1000);
  const auto found = std::find_if(rows.begin(), last_title, heads_the_table);
  if (found == last_title) {
    table.refuse(
        1,
        "no line has the headings Rp, C and Rd (or R1, C and R2, or proximal, compliance and distal), "
        "and this is no rcrt.dat; head the columns, as in "
        "\"name, Rp (dyn s/cm^5), C (cm^5/dyn), Rd (dyn s/cm^5)\"");
  }
  std::vector<Heading> headings = headings_in(table, found - rows.begin());
  std::vector<Row> remarks(rows.begin(), found);
  const Row top = std::move(*found);
  table.keep_below(found + 1 != rows.end() && is_row_of_units(found[1]) ? found[1].line : top.line);
  const std::size_t footer = table.footer(Delimited::Content::numbers);
  remarks.insert(remarks.end(), rows.begin() + static_cast<std::ptrdiff_t>(footer), rows.end());
  rows.resize(footer);
  std::ranges::copy_if(rows, std::back_inserter(remarks), [](auto& row) { return row.cells.size() < 3; });
  if (const auto lost = std::ranges::find_if(remarks, may_give_distal_pressure);
      lost != remarks.end() && std::ranges::count(headings, Column::distal_pressure, role_of) == 0) {
    table.refuse(lost->line,
                 "this line may give the distal pressure; if it does, put that in a column such as "
                 "\"Pd (mmHg)\", and if not, start the line with #");
  }
  std::ranges::for_each(rows, [&](const Row& row) { table.check_width(row, top); });
  return headings;
}

// A distal pressure under a heading that is not known would otherwise be lost.
void refuse_if_a_pressure(const Delimited& table, const Heading& heading, std::size_t place) {
  // A lone letter, as in "P_L", is no unit.
  const bool has_unit = !heading.unit.empty() && !heading.has_factor &&
                        (heading.unit.size() > 1 || matches(heading.text, R"([(\[])"));
  const auto is_known = [](const std::string& word) { return is_among(word, harmless_words); };
  const bool is_harmless =
      !heading.size(dimension::pressure) && !matches(heading.text, pressure_unit) &&
      (has_unit || matches(heading.text, "%") ||
       (heading.text.empty() ? place == 0 : std::ranges::all_of(heading.words, is_known)));
  const auto is_set = [&](const Row& row) {
    const std::string_view cell = row.cell(place);
    return matches(cell, R"(^[-+0.,]*+[1-9])") && (cell_number(cell) || matches(cell, pressure_unit));
  };
  if (!is_harmless && !is_among(heading.name, arterial_pressures) && !heading.name.starts_with("note") &&
      std::ranges::any_of(table.rows, is_set)) {
    table.refuse(
        heading.line,
        R"-(the column {} may be the distal pressure; if it is, head it Pd with its unit, as in "Pd (mmHg)", and if not, start its heading with "note")-",
        toml_string(heading.text));
  }
}

Columns find_columns(const Delimited& table, const std::vector<Heading>& headings,
                     std::optional<std::size_t> names) {
  Columns columns;
  for (std::size_t place = 0; place < headings.size(); ++place) {
    const Heading& heading = headings[place];
    const int role = role_of(heading);
    if (role == Column::roles) {
      refuse_if_a_pressure(table, place == names ? Heading("name") : heading, place);
      continue;
    }
    if (const std::optional<Column>& other = columns[role]) {
      table.refuse(
          heading.line,
          "{} and {} seem to head the same quantity; keep one each of Rp (proximal), C and Rd (distal)",
          toml_string(other->heading), toml_string(heading.text));
    }
    const Column& column = columns[role].emplace(Column{place, heading.text, heading.size(dimensions[role])});
    if (heading.has_remark || (!heading.unit.empty() && !column.unit)) {
      table.refuse(heading.line,
                   "the column {} has no plain unit of {}; write one such as ({}), with no "
                   "factor in it, or leave it out and give windkessels.units",
                   toml_string(heading.text), dimensions[role].name, dimensions[role].spoken[0]);
    }
  }
  if (std::count(columns.begin() + Column::x, columns.end(), std::nullopt) % 3 != 0) {
    table.refuse(headings[0].line,
                 "an outlet's place needs all of the columns x, y and z; add the rest, or rename these");
  }
  return columns;
}

// Gives the case's units to the columns that have none, and refuses those that differ.
void apply_units(Columns& columns, const Table& keys, const std::optional<CircuitUnits>& units,
                 const LengthUnit& length) {
  for (int role = 0; role < Column::roles; ++role) {
    std::optional<Column>& column = columns[role];
    if (column && role >= Column::x) {
      column->unit = column->unit.value_or(length.metres);
    } else if (column && units) {
      const double size = role == Column::compliance        ? units->compliance()
                          : role == Column::distal_pressure ? units->pressure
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

std::optional<std::size_t> find_names(const Delimited& table, const std::vector<Heading>& headings,
                                      const Table& keys) {
  if (const std::optional<Value> given = keys.find("name_column")) {
    const auto found = std::ranges::find(headings, folded(trimmed(given->text())),
                                         [](const Heading& heading) { return folded(heading.text); });
    if (found == headings.end()) {
      given->refuse(fmt::format("the table has no such column; give one of the headings on its line {}",
                                headings[0].line));
    }
    return found - headings.begin();
  }
  for (const std::string& word :
       words_of("name face outlet opening cap boundary patch surface vessel branch artery")) {
    const auto found = std::ranges::find_if(headings, [&](const Heading& heading) {
      return is_among(heading.name, fmt::format("{0} {0}name", word)) && heading.unit.empty();
    });
    if (found != headings.end()) {
      return found - headings.begin();
    }
  }
  const bool first_has_words =
      role_of(headings[0]) == Column::roles && !table.rows.empty() && !cell_number(table.rows[0].cell(0));
  return first_has_words ? std::optional<std::size_t>(0) : std::nullopt;
}

double value_in(const Delimited& table, const Row& row, const Column& column, const Dimension& dimension) {
  const std::string_view cell = row.cell(column.place);
  if (const std::optional<double> number = cell_number(cell)) {
    if (!column.unit && *number != 0) {
      table.refuse(
          row.line,
          R"(the column {} has no unit; put one in its heading, as in ({}), or set windkessels.units to "cgs", "si", "mm-g-s" or "mmHg-mL-s")",
          toml_string(column.heading), dimension.spoken[0]);
    }
    return *number * column.unit.value_or(1);
  }
  try {
    return parse_quantity(cell, dimension);
  } catch (const InputError& error) {
    table.refuse(row.line, "under {}, {}, or a plain number", toml_string(column.heading), error.what());
  }
}

}  // namespace

std::vector<ListedWindkessel> read_rcr_table(Delimited table, const Table& keys,
                                             const std::optional<CircuitUnits>& units,
                                             const LengthUnit& length) {
  const std::vector<Heading> headings = take_headings(table);
  const std::optional<std::size_t> names = find_names(table, headings, keys);
  Columns columns = find_columns(table, headings, names);
  apply_units(columns, keys, units, length);
  std::vector<std::size_t> places(Column::roles);
  std::ranges::transform(columns, places.begin(),
                         [&](const auto& column) { return (column ? column : columns[0])->place; });
  check_decimal_mark(table, places);

  std::vector<ListedWindkessel> listed;
  for (const Row& row : table.rows) {
    if (names && row.cell(*names).empty()) {
      table.refuse(row.line,
                   "this row has no name; give it its outlet's, or start it with # if it is a remark");
    }
    std::array<double, Column::roles> values{};
    for (int role = 0; role < Column::roles; ++role) {
      values[role] = columns[role] ? value_in(table, row, *columns[role], dimensions[role]) : 0;
    }
    listed.push_back({std::string(names ? row.cell(*names) : ""),
                      fmt::format("{}:{}", table.file.string(), row.line),
                      {values[Column::proximal], values[Column::compliance], values[Column::distal],
                       values[Column::distal_pressure]},
                      columns[Column::x]
                          ? std::optional(Vec3{values[Column::x], values[Column::y], values[Column::z]})
                          : std::nullopt});
  }
  return listed;
}

}  // namespace bruit::vessel
