// From the files that a batch is given to its rows.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>

#include "case/read_waveform.hpp"
#include "case/text.hpp"
#include "io/bytes.hpp"
#include "studies/batch/batch.hpp"

namespace bruit::studies {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_rows = 10'000;
constexpr std::string_view digits = "0123456789";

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

Column column_of(const std::string& heading) {
  using Kind = Column::Kind;
  const std::string word = lower_case(heading);
  if (word == "name" || word == "case" || word.starts_with("note")) {
    return {word == "name" ? Kind::name : word == "case" ? Kind::file : Kind::note, heading};
  }
  Column column = {Kind::key, heading, heading};
  const std::size_t unit = heading.find_first_of("([", heading.rfind('"') + 1);
  if (unit != std::string::npos && (heading.ends_with(')') || heading.ends_with(']'))) {
    column.key = trimmed(heading.substr(0, unit));
    column.unit = trimmed(heading.substr(unit + 1, heading.size() - unit - 2));
  }
  const std::size_t dot = column.key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
  const bool is_dotted =
      dot > 0 && dot != std::string::npos && dot + 1 < column.key.size() && column.key[dot] == '.';
  column.kind = (is_dotted && !is_case_file(word)) || word == "model" ? Kind::key : Kind::unknown;
  return column;
}

std::vector<Column> read_header(const Delimited& table, const Delimited::Row& header,
                                const BatchOptions& options) {
  std::vector<Column> columns;
  std::set<std::string> seen;
  for (const std::string& heading : header.cells) {
    const Column& column = columns.emplace_back(column_of(heading));
    if (heading.empty()) {
      continue;
    }
    if (column.kind == Column::Kind::unknown) {
      table.refuse(header.line,
                   fmt::format("the heading {} is not case, name, or a dotted key such as "
                               "grid.spacing; start it with \"note\" to have the column only copied",
                               toml_string(heading)));
    }
    if (!seen.insert(column.key.empty() ? lower_case(heading) : column.key).second) {
      table.refuse(header.line, fmt::format("two columns are {}; remove one", toml_string(heading)));
    }
  }
  for (const std::string& setting : options.overrides) {
    if (const std::string key(trimmed(setting.substr(0, setting.find('=')))); seen.contains(key)) {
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
std::string value_of(std::string cell, const Column& column) {
  if (lower_case(cell) == "true" || lower_case(cell) == "false") {
    return lower_case(cell);
  }
  const std::size_t first = cell.starts_with('-') || cell.starts_with('+') ? 1 : 0;
  const std::size_t comma = cell.find_first_not_of(digits, first);
  if (comma > first && comma != std::string::npos && cell[comma] == ',') {
    const std::size_t end = std::min(cell.find_first_not_of(digits, comma + 1), cell.size());
    if (end == comma + 4 && comma <= first + 3 && cell[first] != '0') {
      throw InputError(
          fmt::format("{}: the comma in {} may mark decimals or thousands; use a decimal point, and "
                      "no thousands separator",
                      column.key, toml_string(cell)));
    }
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
                  const fs::path& base) {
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
        row.overrides.push_back(column.key + '=' + value_of(cell, column));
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

std::vector<BatchRow> read_table(const fs::path& file, const BatchOptions& options, std::FILE* log) {
  const Delimited table = read_delimited(file, file.string());
  // Titles may stand above it, and a plain list has none.
  const auto first = std::ranges::find_if(table.rows, [](const Delimited::Row& row) {
    return std::ranges::any_of(row.cells, [](const std::string& cell) {
      return is_case_file(cell) || column_of(cell).kind == Column::Kind::key || lower_case(cell) == "case" ||
             lower_case(cell) == "name";
    });
  });
  const bool is_list = first != table.rows.end() && std::ranges::any_of(first->cells, is_case_file);
  if (first == table.rows.end() || (is_list && first->cells.size() > 1)) {
    table.refuse(first == table.rows.end() ? 1 : first->line,
                 "there is no header; start with one such as name,case,grid.spacing, or list one .toml file "
                 "on each line");
  }
  const std::vector<Column> columns =
      is_list ? std::vector{column_of("case")} : read_header(table, *first, options);
  std::vector<BatchRow> rows;
  for (auto line = first + (is_list ? 0 : 1); line != table.rows.end(); ++line) {
    if (rows.size() == most_rows) {
      table.refuse(line->line, fmt::format("this is past the limit of {} rows; split the table", most_rows));
    }
    rows.push_back(read_row(table, *line, columns, options.base));
  }
  if (rows.empty()) {
    table.refuse(first->line, "there are no rows below this header; add one for each case");
  }
  for (const Delimited::Row& comment : table.comments) {
    if (comment.line > first->line && comment.cells.size() > 1) {
      fmt::print(log, "warning: {}:{}: this row starts as a comment does, and is left out\n", file.string(),
                 comment.line);
    }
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
