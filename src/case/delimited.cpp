#include "case/delimited.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "case/read_text.hpp"
#include "case/text.hpp"
#include "core/error.hpp"
#include "io/words.hpp"

namespace bruit {
namespace {

constexpr int max_table_megabytes = 10;
constexpr int max_lines = 1'000'000;
constexpr auto npos = std::string_view::npos;

// A line, or several where a quoted cell holds a line break.
struct Record {
  int line = 0;
  std::string text;
  std::string bare;  // the same, with all between quotes and any comment's mark blotted out
  bool comment = false;
};

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != npos;
}

bool is_digit_at(std::string_view text, std::size_t k) {
  return k < text.size() && is_digit(text[k]);
}

// A spreadsheet's error is a bad cell, and in "#,name" and "%,flow" the mark is a heading.
bool starts_comment(std::string_view text) {
  constexpr std::array errors = {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  if (std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); })) {
    return false;
  }
  const bool heading = text.size() > 2 && is_one_of(text[1], ",;") && !is_one_of(text[2], ",;\n");
  return text.starts_with("//") || ((text.starts_with('%') || text.starts_with('#')) && !heading);
}

// Removes the first record from `rest`. A quote within a word, as in 5" pipe, is only a letter, and so is a
// last one in a remark on numbers.
Record take_record(std::string_view& rest, int line, const Delimited& table, bool numbers) {
  Record record{line, {}, {}, false};
  bool quoted = false;
  bool blank_so_far = true;
  std::size_t end = 0;
  for (; end < rest.size() && (quoted || rest[end] != '\n'); ++end) {
    const char letter = rest[end];
    const char before = end == 0 ? ' ' : rest[end - 1];
    const bool may_comment = blank_so_far || (numbers && !quoted && is_one_of(before, " \t") &&
                                              letter != '%' && !is_digit_at(rest, end + 1));
    if (may_comment && starts_comment(rest.substr(end))) {
      const std::string_view remark = rest.substr(end, rest.find('\n', end) - end);
      if (blank_so_far) {
        record.comment = true;
        record.bare.append(std::min(remark.find_first_not_of("#%/"), remark.size()), ' ');
        record.bare += remark.substr(record.bare.size() - end);
      }
      end += remark.size();
      break;
    }
    blank_so_far = blank_so_far && is_one_of(letter, " \t");
    const bool may_open = is_one_of(before, " \t,;|") || (before == '"' && record.bare.back() == '\0');
    const bool toggles =
        letter == '"' && (quoted || (may_open && (!numbers || rest.find('"', end + 1) != npos)));
    quoted = quoted != toggles;
    record.bare += quoted || toggles ? '\0' : letter;
  }
  if (quoted) {
    table.refuse(line, "a quote opens here and never closes; close it or remove it");
  }
  record.text = rest.substr(0, end);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return record;
}

bool has_only_numbers(std::string_view bare) {
  return bare.find_first_not_of("0123456789.+-eEdD \t,;|()[]{}") == npos;
}

// Reads a row in brackets, such as OpenFOAM's "(0.2 4e-06)", without them.
void drop_brackets(Record& record) {
  const std::size_t last = record.bare.find_last_not_of(" \t,;");
  if (has_only_numbers(record.bare) && last != npos && is_one_of(trimmed(record.bare)[0], "([{") &&
      is_one_of(record.bare[last], ")]}")) {
    record.bare.resize(last);
    std::ranges::replace_if(
        record.bare, [](char letter) { return is_one_of(letter, "()[]{}"); }, ' ');
    record.text = record.bare;
  }
}

// Whether the separator could part the columns of this record. Blanks beside a comma only align them.
bool parts(std::string_view bare, char separator) {
  if (!is_one_of(separator, " \t")) {
    return bare.find(separator) != npos;
  }
  if (separator == '\t') {
    return trimmed(bare).find('\t') != npos && bare.find(",\t") == npos && bare.find("\t,") == npos;
  }
  int commas_in_word = 0;
  for (std::size_t k = 0; k < bare.size(); ++k) {
    commas_in_word = is_one_of(bare[k], " \t") ? 0 : commas_in_word;
    if (bare[k] == ',' && (++commas_in_word > 1 || !is_digit_at(bare, k - 1) || !is_digit_at(bare, k + 1))) {
      return false;
    }
  }
  return trimmed(bare).find_first_of(" \t") != npos;
}

// Titles and footers hold anything, so three rows late in the table, or in its numbers, decide. Commas come
// last, since they may be decimal ones.
char find_separator(const std::vector<Record>& records, bool blanks_too) {
  std::vector<std::string_view> rows;
  for (const Record& record : records) {
    if (!record.comment) {
      rows.emplace_back(record.bare);
    }
  }
  if (4 * std::ranges::count_if(rows, has_only_numbers) > std::max<std::ptrdiff_t>(std::ssize(rows), 4)) {
    std::erase_if(rows, std::not_fn(has_only_numbers));
  }
  const std::size_t count = std::min<std::size_t>(rows.size(), 3);
  const auto late = std::span(rows).subspan(std::min(rows.size() * 3 / 4, rows.size() - count), count);
  const std::string_view candidates = blanks_too ? ";|\t ," : ";|\t,";
  for (const std::ptrdiff_t enough : {std::ssize(late) / 2 + 1, std::ptrdiff_t{1}}) {
    for (const char separator : candidates) {
      if (std::ranges::count_if(late, [&](std::string_view row) { return parts(row, separator); }) >=
          enough) {
        return separator;
      }
    }
  }
  const auto in_first = rows.empty() ? npos : rows[0].find_first_of(";|\t");
  return in_first == npos ? ',' : rows[0][in_first];
}

// Excel's line "sep=;".
std::optional<char> stated_separator(std::string_view line) {
  line.remove_prefix(line.starts_with('"') ? 1 : 0);
  return line.size() > 4 && lower_case(line.substr(0, 4)) == "sep=" ? std::optional(line[4]) : std::nullopt;
}

std::string unquoted(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"');
  const std::string inner(quoted ? cell.substr(1, cell.size() - 2) : "");
  if (!quoted || replaced(inner, "\"\"", "").find('"') != npos) {
    return std::string(cell);
  }
  return std::string(trimmed(replaced(inner, "\"\"", "\"")));
}

// Blots out the blanks in and before brackets, so that "flow (mL / s)" is one heading.
std::string with_units_attached(std::string bare) {
  for (auto open = bare.find_first_of("(["); open != npos; open = bare.find_first_of("([", open)) {
    const auto word_end = open == 0 ? npos : bare.find_last_not_of(" \t", open - 1);
    const auto close = bare.find(bare[open] == '(' ? ')' : ']', open);
    if (close == npos) {
      break;
    }
    const std::size_t start = word_end == npos || is_one_of(bare[word_end], ")]") ? open : word_end + 1;
    bare.replace(start, close - start, close - start, '\0');
    open = close;
  }
  return bare;
}

Delimited::Row split(const Record& record, char separator) {
  const std::string bare = separator == ' ' ? with_units_attached(record.bare) : record.bare;
  const std::string marks = separator == ' ' ? " \t" : std::string(1, separator);
  const std::size_t first = record.comment ? bare.find_first_not_of(" \t") : 0;
  Delimited::Row row{record.line, record.text, {}, record.comment};
  for (std::size_t start = first; start < bare.size();) {
    const std::size_t end = std::min(bare.find_first_of(marks, start), bare.size());
    if (end > start || separator != ' ') {
      row.cells.push_back(unquoted(trimmed(std::string_view(record.text).substr(start, end - start))));
    }
    start = end + 1;
  }
  while (!row.cells.empty() && row.cells.back().empty()) {
    row.cells.pop_back();
  }
  return row;
}

std::string_view first_word(std::string_view cell) {
  return cell.substr(0, cell.find(' '));
}

struct MarkedNumber {
  std::string cell;
  int line = 0;
};

// The first number with this mark that could hold thousands, or that could not.
std::optional<MarkedNumber> find_mark(const Delimited& table, char mark, bool doubtful) {
  for (const Delimited::Row& row : table.rows) {
    for (const std::string& cell : row.cells) {
      // Only points may stand before a unit.
      const std::string_view number = mark == '.' ? first_word(cell) : cell;
      if (number.find(mark) != npos && cell_number(number) && may_be_thousands(number, mark) == doubtful) {
        return MarkedNumber{cell, row.line};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::string Delimited::Row::label() const {
  return lower_case(*std::ranges::find_if_not(cells, &std::string::empty));
}

bool Delimited::Row::is_summary() const {
  const std::string start = label();
  return is_among(start.substr(0, start.find_first_of(" :.")),
                  "total totals sum mean average avg median sd std stdev min max minimum maximum");
}

void Delimited::keep_below(int line) {
  std::erase_if(rows, [&](const Row& row) { return row.comment || row.line <= line; });
}

void Delimited::refuse(int line, std::string_view problem) const {
  throw InputError(fmt::format("{}:{}: {}", file.string(), line, problem));
}

void Delimited::check_width(const Row& row, const Row& headings) const {
  // Between blanks, an empty cell leaves no trace.
  if (separator == ' ' ? row.cells.size() != headings.cells.size()
                       : row.cells.size() > headings.cells.size()) {
    refuse(
        row.line,
        fmt::format("found {} cells, but line {} has {}; {}", row.cells.size(), headings.line,
                    headings.cells.size(),
                    separator == ' '
                        ? "fill every cell, and put those with blanks in quotes"
                        : "give each column a heading, and put any cell that holds the separator in quotes"));
  }
}

Delimited read_delimited(const std::filesystem::path& file, const std::string& origin,
                         Delimited::Content content) {
  const bool numbers = content == Delimited::Content::numbers;
  // DOS marks the end of a file.
  const std::string text =
      replaced(replaced(read_text(file, max_table_megabytes, origin), "\u00A0", " "), "\x1A", "");
  Delimited table{file, ',', {}};
  if (std::ranges::count(text, '\n') > max_lines) {
    table.refuse(max_lines + 1, "this is past the limit of a million lines; check that it is the right file");
  }

  std::vector<Record> records;
  std::optional<char> stated;
  std::string_view rest = text;
  for (int line = 1; !rest.empty();) {
    Record record = take_record(rest, line, table, numbers);
    line += 1 + static_cast<int>(std::ranges::count(record.text, '\n'));
    if (records.empty() && !stated && stated_separator(record.text)) {
      stated = stated_separator(record.text);
    } else if (record.text.find_first_not_of(" \t,;|\"()[]{}`") != npos) {
      drop_brackets(record);
      records.push_back(std::move(record));
    }
  }
  table.separator = stated ? *stated : find_separator(records, numbers);
  const auto is_pair = [](const Record& record) {
    const std::string_view bare = trimmed(record.bare);
    const std::size_t gap = bare.find('\t');
    return !has_only_numbers(bare) || gap == npos || trimmed(bare.substr(gap)).find('\t') == npos;
  };
  // Between two columns, several tabs only align them.
  const bool aligned = numbers && table.separator == '\t' && std::ranges::all_of(records, is_pair);
  for (const Record& record : records) {
    // People mix tabs and spaces without seeing it.
    const bool spaced = numbers && table.separator == '\t' && trimmed(record.bare).find('\t') == npos;
    Delimited::Row row = split(record, spaced ? ' ' : table.separator);
    if (aligned && row.cells.size() > 2 && std::ranges::count(row.cells, "") + 2 == std::ssize(row.cells)) {
      std::erase(row.cells, "");
    }
    // A spreadsheet quotes a comment that holds the separator.
    row.comment = row.comment || (row.cells.size() == 1 && starts_comment(row.cells[0]));
    if (!row.cells.empty()) {
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

std::optional<double> cell_number(std::string_view cell) {
  if (cell.size() > 2 && cell.starts_with('\'') && cell.ends_with('\'')) {
    cell = cell.substr(1, cell.size() - 2);
  }
  const std::optional<double> number =
      io::fortran_number(replaced(replaced(std::string(cell), ",", "."), "\u2212", "-"));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

bool may_be_thousands(std::string_view cell, char mark) {
  const std::size_t first = cell.find_first_not_of("+-");
  const std::size_t place = cell.find_first_not_of("0123456789", first);
  return place != npos && place > first && place <= first + 3 && cell[first] != '0' && cell[place] == mark &&
         std::min(cell.find_first_not_of("0123456789", place + 1), cell.size()) == place + 4 &&
         first_word(cell).find_first_of("eEdD") == npos;
}

bool has_doubtful_points(const Delimited& table) {
  return is_one_of(table.separator, ";\t") && !find_mark(table, '.', false);
}

void check_decimal_mark(const Delimited& table) {
  const auto refuse = [&](const MarkedNumber& number, std::string_view mark, std::string_view remedy) {
    table.refuse(number.line, fmt::format("the {} in {} may mark decimals or thousands; write every number "
                                          "with a decimal point and no thousands separator{}",
                                          mark, toml_string(number.cell), remedy));
  };
  const std::optional<MarkedNumber> point = find_mark(table, '.', true);
  const std::optional<MarkedNumber> comma = find_mark(table, ',', true);
  const std::optional<MarkedNumber> decimal_comma = find_mark(table, ',', false);
  if (decimal_comma ? point || find_mark(table, '.', false) : comma.has_value()) {
    refuse(comma ? *comma : *decimal_comma, "comma", "");
  }
  if (point && has_doubtful_points(table)) {
    refuse(*point, "point", ", and part the columns with commas");
  }
}

}  // namespace bruit
