#include "case/read_waveform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "case/delimited.hpp"
#include "case/text.hpp"

namespace bruit {
namespace {

using Row = Delimited::Row;

// Where the row has each column, if it has both.
std::optional<std::array<std::size_t, 2>> places_in(const Row& row, const std::array<Column, 2>& columns) {
  std::array<std::size_t, 2> places{};
  for (std::size_t k = 0; k < 2; ++k) {
    const auto* heading = std::get_if<std::string>(&columns[k]);
    if (heading != nullptr && std::ranges::count(row.cells, lower_case(*heading), lower_case) != 1) {
      return std::nullopt;
    }
    places[k] = heading == nullptr
                    ? std::get<std::size_t>(columns[k])
                    : std::ranges::find(row.cells, lower_case(*heading), lower_case) - row.cells.begin();
  }
  return places;
}

// The line of headings, or without one the first sample.
Row top_of_columns(const Delimited& table, const std::array<Column, 2>& columns) {
  const bool named =
      std::holds_alternative<std::string>(columns[0]) || std::holds_alternative<std::string>(columns[1]);
  for (const std::vector<Row>* rows : {&table.rows, &table.comments}) {
    for (auto row = rows->begin(); row != rows->end(); ++row) {
      const auto places = places_in(*row, columns);
      if (places && named) {
        return *row;
      }
      if (places && rows == &table.rows && cell_number(row->cell((*places)[0])) &&
          cell_number(row->cell((*places)[1]))) {
        return row != rows->begin() && row[-1].cells.size() > 1 ? row[-1] : *row;
      }
    }
  }
  table.refuse(1, named ? "no line has each of the headings in `columns` once; copy them from the file, or "
                          "give the columns' numbers"
                        : "no line has numbers in both of the `columns`; count them from 1");
}

// Makes the table one of these two columns, from their headings down.
void keep_columns(Delimited& table, const std::array<Column, 2>& columns) {
  const Row top = top_of_columns(table, columns);
  const std::array<std::size_t, 2> places = places_in(top, columns).value();
  const auto narrow = [&](Row& row) {
    row.cells = {std::string(row.cell(places[0])), std::string(row.cell(places[1]))};
    const std::string_view mark = trimmed(row.text).substr(0, 1);
    row.text = fmt::format("{}{},{}", mark == "#" || mark == "%" ? "# " : "", row.cells[0], row.cells[1]);
  };
  // Above the top may stand a comment that heads the columns, or the headings of a row of units.
  const auto heads_them = [&](const Row& row) {
    return row.line <= top.line && row.cells.size() == top.cells.size();
  };
  for (Row& row : table.rows) {
    if (row.line >= top.line) {
      table.check_width(row, top);
    }
    if (row.line >= top.line || heads_them(row)) {
      narrow(row);
    }
  }
  for (Row& row : table.comments) {
    if (heads_them(row)) {
      narrow(row);
    }
  }
}

// Generous, so that a damaged first row is reported and not skipped as a title.
bool starts_the_numbers(const Row& row) {
  std::string_view first = row.cells[0];
  if (cell_number(row.cells[0]) && row.cells.size() <= 2) {
    return true;
  }
  return (cell_number(first) || take_number(first)) && cell_number(row.cell(1));
}

// Leaves only the samples in the table.
std::vector<Row> take_header(Delimited& table) {
  const auto first = std::ranges::find_if(table.rows, starts_the_numbers);
  std::vector<Row> header;
  for (const std::vector<Row>* rows : {&table.rows, &table.comments}) {
    for (const Row& row : *rows) {
      if (first == table.rows.end() || row.line < first->line) {
        header.push_back(row);
      }
    }
  }
  std::ranges::sort(header, {}, &Row::line);
  // "Heart rate,75" above a sample at time 0 is a remark. Above a later one, it may be a damaged sample.
  const bool damaged = first != table.rows.begin() && first != table.rows.end() &&
                       first[-1].cells.size() == 2 && cell_number(first[-1].cells[1]) &&
                       cell_number(first->cells[0]) != 0.0;
  table.rows.erase(table.rows.begin(), damaged ? first - 1 : first);
  return header;
}

// svMultiPhysics starts with the numbers of samples and of Fourier modes. As a time, that would not rise.
void drop_count_line(Delimited& table) {
  std::vector<Row>& rows = table.rows;
  if (rows.size() < 3 || rows[0].cells.size() > 2) {
    return;
  }
  for (const std::string& cell : rows[0].cells) {
    if (cell.find_first_not_of("0123456789") != std::string::npos) {
      return;
    }
  }
  const double count = cell_number(rows[0].cells[0]).value_or(0);
  if (count < 2 || count <= cell_number(rows[1].cells[0]).value_or(count)) {
    return;
  }
  if (count != static_cast<double>(rows.size() - 1)) {
    table.refuse(
        rows[0].line,
        fmt::format("this line seems to announce {} samples, but {} follow; correct it or remove it, "
                    "and make sure that the times rise",
                    count, rows.size() - 1));
  }
  rows.erase(rows.begin());
}

void check_shape(const Delimited& table, const Row& row) {
  if (row.cells.size() > 2 && cell_number(row.cells[0])) {
    table.refuse(row.line,
                 fmt::format("found {} columns, so it is unclear which is the flow; name those of time and "
                             "flow, as in columns = [1, 3]{}",
                             row.cells.size(), table.separator == ',' ? ", and use decimal points" : ""));
  }
  for (const std::string& cell : row.cells) {
    if (!cell_number(cell)) {
      table.refuse(row.line,
                   fmt::format("{} is not a finite number; keep only plain numbers for time and flow, "
                               "with one separator throughout, or start the line with # if it is a remark",
                               toml_string(cell.substr(0, 40))));
    }
  }
  if (row.cells.size() == 1) {
    table.refuse(row.line, "found one number; give a time and a flow on each line");
  }
}

}  // namespace

Samples read_waveform(const std::filesystem::path& file, const std::string& origin,
                      const std::optional<std::array<Column, 2>>& columns) {
  Delimited table = read_delimited(file, origin, Delimited::Content::numbers);
  if (columns) {
    keep_columns(table, *columns);
  }
  for (Row& row : table.rows) {
    std::erase(row.cells, "");
  }
  // Other columns may go on for longer.
  std::erase_if(table.rows, [](const Row& row) { return row.cells.empty(); });
  const std::vector<Row> header = take_header(table);
  drop_count_line(table);
  for (const Row& row : table.rows) {
    check_shape(table, row);
  }
  if (table.rows.size() < 2) {
    table.refuse(
        table.rows.empty() ? 1 : table.rows[0].line,
        R"(found fewer than two samples; give a time and a flow on each line, such as "0.05, 81.5")");
  }
  check_decimal_mark(table);

  Samples samples{{}, {}, stated_units(header)};
  for (const Row& row : table.rows) {
    const double time = *cell_number(row.cells[0]);
    if (!samples.times.empty() && time <= samples.times.back()) {
      table.refuse(row.line,
                   fmt::format("the time {} does not rise from {}; give one cycle in order, with the "
                               "time in the first column or its column named, as in columns = [2, 1]",
                               time, samples.times.back()));
    }
    samples.times.push_back(time);
    samples.values.push_back(*cell_number(row.cells[1]));
  }
  return samples;
}

}  // namespace bruit
