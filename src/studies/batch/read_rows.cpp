// From the files that a batch is given to its rows.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>

#include "case/heading.hpp"
#include "case/text.hpp"
#include "io/bytes.hpp"
#include "studies/batch/batch.hpp"

namespace bruit::studies {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_rows = 10'000;
// A column with one of these for its heading was more likely meant to change the case than to describe it.
constexpr std::string_view key_words =
    "spacing tolerance density viscosity flow speed scale mean peak period pressure resistance share "
    "proximal "
    "compliance distal cycles duration steps step surface mach alpha reynolds airfoil";
constexpr std::string_view table_words =
    "geometry fluid inlets outlets windkessels grid solver output freestream";

struct Column {
  enum class Kind { unknown, name, file, note, key };

  Kind kind = Kind::unknown;
  std::string heading;
  std::string key = {};
  std::string unit = {};  // of its bare numbers
};

bool is_case_file(std::string_view name) {
  return lower_case(name).ends_with(".toml");
}

Column column_of(const std::string& text) {
  using Kind = Column::Kind;
  const std::string word = lower_case(text);
  if (word.empty() || word == "name" || word == "case") {
    return {word.empty() ? Kind::unknown : word == "name" ? Kind::name : Kind::file, text};
  }
  const std::string heading = replaced(replaced(text, "\uFF08", "("), "\uFF09", ")");
  Column column = {Kind::key, heading, heading};
  const std::size_t unit = heading.find_first_of("([", heading.rfind('"') + 1);
  if (unit != std::string::npos && (heading.ends_with(')') || heading.ends_with(']'))) {
    column.key = trimmed(heading.substr(0, unit));
    column.unit = trimmed(heading.substr(unit + 1, heading.size() - unit - 2));
  }
  const std::size_t dot = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
  const bool is_dotted = dot > 0 && dot < column.key.size() - 1 && word[dot] == '.' && word[dot + 1] != ' ';
  if ((is_dotted && !is_case_file(word) && !word.starts_with("note")) || word == "model") {
    return column;
  }
  // batch.csv has columns of its own.
  return {Kind::note, is_among(word, "status message folder") ? "note " + text : text};
}

std::vector<Column> read_header(const Delimited& table, const Delimited::Row& header,
                                const BatchOptions& options) {
  std::vector<Column> columns;
  std::set<std::string> seen;
  for (const std::string& text : header.cells) {
    const Column& column = columns.emplace_back(column_of(text));
    if (const Heading heading(text);
        column.kind == Column::Kind::note && !heading.words.empty() &&
        (is_among(heading.name, key_words) || is_among(heading.words[0], table_words))) {
      table.refuse(
          header.line,
          fmt::format("the heading {} is not a dotted key such as grid.spacing, but looks meant as "
                      "one; give the whole key, or start it with \"note\" to have the column only copied",
                      toml_string(text)));
    }
    if (!text.empty() && !seen.insert(lower_case(column.key.empty() ? text : column.key)).second) {
      table.refuse(header.line, fmt::format("two columns are {}; remove one", toml_string(text)));
    }
  }
  for (const std::string& setting : options.overrides) {
    if (const std::string key(trimmed(setting.substr(0, setting.find('='))));
        seen.contains(lower_case(key))) {
      table.refuse(header.line, fmt::format("both a column and --set give {}; remove one", key));
    }
  }
  if (options.base.empty() && !seen.contains("case")) {
    table.refuse(header.line,
                 "there is no column headed \"case\"; add one, or name a case for all with --case");
  }
  return columns;
}

// A cell as --set takes it. Spreadsheets write TRUE, 30% and, in many countries, 0,3.
std::string value_of(std::string cell, const Column& column, bool doubtful_points) {
  if (is_among(lower_case(cell), "true false")) {
    return lower_case(cell);
  }
  if (may_be_thousands(cell, ',') || (doubtful_points && may_be_thousands(cell, '.'))) {
    throw InputError(
        fmt::format("{}: {} may have decimals or thousands; use a decimal point and no thousands separator, "
                    "and part the columns with commas",
                    column.key, toml_string(cell)));
  }
  if (const std::size_t comma = cell.find(',');
      comma != std::string::npos && cell_number(cell.substr(0, comma))) {
    cell[comma] = '.';
  }
  std::string_view rest = cell;
  const std::optional<double> number = take_number(rest);
  const std::string_view unit = rest.empty() ? column.unit : trimmed(rest);
  if (number && unit == "%") {
    return fmt::format("{:.15g}", *number / 100);
  }
  return number && rest.empty() && !unit.empty() ? fmt::format("{} {}", cell, unit) : cell;
}

void reject(BatchRow& row, std::string_view problem) {
  if (row.is_waiting()) {
    row.error_kind = RowError::invalid;
    row.message = fmt::format("{}: {}", row.origin, problem);
  }
}

BatchRow read_row(const Delimited& table, const Delimited::Row& line, const std::vector<Column>& columns,
                  const fs::path& base, bool doubtful_points) {
  BatchRow row;
  row.origin = fmt::format("{}:{}", table.file.string(), line.line);
  row.file = base;
  for (std::size_t k = 0; k < line.cells.size(); ++k) {
    const std::string& cell = line.cells[k];
    const Column column = k < columns.size() ? columns[k] : Column();
    // A first column without a heading numbers the rows.
    if (cell.empty() || (k == 0 && column.heading.empty())) {
      continue;
    }
    if (column.kind == Column::Kind::unknown) {
      reject(row,
             fmt::format("{} is under no heading; quote a cell that holds the separator", toml_string(cell)));
    } else if (column.kind == Column::Kind::name) {
      row.name = cell;
    } else if (column.kind == Column::Kind::file) {
      row.file = table.file.parent_path() / cell;
    } else {
      row.cells.emplace_back(column.heading, cell);
    }
    try {
      if (column.kind == Column::Kind::key) {
        row.overrides.push_back(column.key + '=' + value_of(cell, column, doubtful_points));
      }
    } catch (const InputError& error) {
      reject(row, error.what());
    }
  }
  if (row.file.empty()) {
    reject(row, "this row has no case; give it one, or name one for all such rows with --case");
  }
  return row;
}

// A row that names no case and has only units gives them to the headings. "mm" may also be geometry.unit.
bool take_units(const Delimited::Row& row, std::vector<Column>& columns) {
  std::vector<Column> result = columns;
  for (std::size_t k = 0; k < std::min(row.cells.size(), columns.size()); ++k) {
    const Heading cell(row.cells[k]);
    if (columns[k].kind == Column::Kind::note || cell.words.empty()) {
      continue;
    }
    if (columns[k].kind != Column::Kind::key || cell.words != cell.unit ||
        lower_case(columns[k].key).ends_with("unit")) {
      return false;
    }
    if (columns[k].unit.empty()) {
      result[k] = column_of(fmt::format(cell.text.ends_with(')') || cell.text.ends_with(']')
                                            ? fmt::runtime("{} {}")
                                            : fmt::runtime("{} ({})"),
                                        columns[k].key, cell.text));
    }
  }
  columns = result;
  return true;
}

std::vector<BatchRow> read_table(const fs::path& file, const BatchOptions& options, std::FILE* log) {
  Delimited table = read_delimited(file, file.string());
  // Titles may stand above it, and a plain list has none.
  const auto first = std::ranges::find_if(table.rows, [](const Delimited::Row& row) {
    return !row.comment && std::ranges::any_of(row.cells, [](const std::string& cell) {
      const Column::Kind kind = column_of(cell).kind;
      return is_case_file(cell) || (kind != Column::Kind::note && kind != Column::Kind::unknown);
    });
  });
  const bool is_list = first != table.rows.end() && std::ranges::any_of(first->cells, is_case_file);
  if (first == table.rows.end() || (is_list && first->cells.size() > 1)) {
    table.refuse(first == table.rows.end() ? 1 : first->line,
                 "there is no header; start with one such as name,case,grid.spacing, or list one .toml file "
                 "on each line");
  }
  const int top = first->line;
  std::vector<Column> columns =
      is_list ? std::vector{column_of("case")} : read_header(table, *first, options);
  // "Mean" and "max" may well name cases.
  table.rows.back().comment |=
      table.rows.back().line > top && is_among(table.rows.back().label(), "total totals total: sum");
  for (const Delimited::Row& row : table.rows) {
    if (row.comment && row.line > top && row.cells.size() > 1) {
      fmt::print(log, "warning: {}:{}: this row starts as a comment or a total does, and is left out\n",
                 file.string(), row.line);
    }
  }
  table.keep_below(top - (is_list ? 1 : 0));
  if (!table.rows.empty() && take_units(table.rows[0], columns)) {
    table.rows.erase(table.rows.begin());
  }
  if (table.rows.empty()) {
    table.refuse(top, "there are no rows below this header; add one for each case");
  }
  if (table.rows.size() > most_rows) {
    table.refuse(table.rows[most_rows].line,
                 fmt::format("this is past the limit of {} rows; split the table", most_rows));
  }
  const bool doubtful_points = has_doubtful_points(table);
  std::vector<BatchRow> rows;
  for (const Delimited::Row& line : table.rows) {
    rows.push_back(read_row(table, line, columns, options.base, doubtful_points));
  }
  return rows;
}

// The file's stem, after this many of the folders above it.
std::string name_of(const fs::path& file, int folders) {
  fs::path rest = fs::absolute(file).lexically_normal();
  std::string name = rest.stem().string();
  for (int k = 0; k < folders && (rest = rest.parent_path()).has_filename(); ++k) {
    name.insert(0, rest.filename().string() + '-');
  }
  return name;
}

// A name does not depend on the row's place, so that results stay with their rows when a table is sorted.
void name_the_rest(std::vector<BatchRow>& rows) {
  std::map<std::string, std::set<fs::path>> namesakes;
  for (const BatchRow& row : rows) {
    if (row.name.empty() && !row.file.empty()) {
      namesakes[name_of(row.file, 0)].insert(fs::absolute(row.file).lexically_normal());
    }
  }
  std::map<std::string, int> folders;
  for (const auto& [stem, files] : namesakes) {
    std::set<std::string> names;
    for (int count = 0; names.size() < files.size() && count < 32; ++count) {
      names.clear();
      for (const fs::path& file : files) {
        names.insert(name_of(file, count));
      }
      folders[stem] = count;
    }
  }
  for (BatchRow& row : rows) {
    if (row.name.empty() && !row.file.empty()) {
      const std::set<std::string> sorted(row.overrides.begin(), row.overrides.end());
      const std::uint32_t hash = io::checksum_of(fmt::format("{}", fmt::join(sorted, "\n")));
      row.name = name_of(row.file, folders[name_of(row.file, 0)]) +
                 (sorted.empty() ? "" : fmt::format("-{:08x}", hash));
    }
  }
}

// Some file systems do not tell letter case apart.
void give_folders(std::vector<BatchRow>& rows) {
  std::map<std::string, std::string> taken = {{batch_table_name, "the table of results"}};
  for (BatchRow& row : rows) {
    std::string folder = row.name;
    std::ranges::replace_if(
        folder, [](unsigned char letter) { return letter < ' ' || letter == '/' || letter == '\\'; }, '_');
    folder.insert(0, folder.starts_with('.') ? "_" : "");
    if (!is_file_name(folder)) {
      reject(row, "the name becomes a folder's, so keep it under 200 letters");
    } else if (const auto [other, is_new] = taken.emplace(lower_case(folder), row.origin); !is_new) {
      reject(row, fmt::format("the name {} is also that of {}; give each case its own", toml_string(row.name),
                              other->second));
    } else {
      row.folder = folder;
    }
  }
}

}  // namespace

std::vector<BatchRow> read_rows(const BatchOptions& options, std::FILE* log) {
  if (!options.base.empty() && std::ranges::all_of(options.inputs, is_case_file, &fs::path::native)) {
    throw InputError("--case: this is the case for a table's rows, and no table is given; remove it");
  }
  std::vector<BatchRow> rows;
  for (const fs::path& input : options.inputs) {
    if (is_case_file(input.native())) {
      BatchRow& row = rows.emplace_back();
      row.origin = input.string();
      row.file = input;
    } else {
      std::ranges::move(read_table(input, options, log), std::back_inserter(rows));
    }
  }
  name_the_rest(rows);
  give_folders(rows);
  return rows;
}

}  // namespace bruit::studies
