#include "case/delimited.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "case/read_text.hpp"
#include "case/text.hpp"
#include "io/words.hpp"

namespace bruit {
namespace {

constexpr int max_table_megabytes = 10;
constexpr int max_lines = 1'000'000;
constexpr std::size_t max_columns = 10'000;
constexpr auto npos = std::string_view::npos;
using Indices = std::vector<std::size_t>;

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

// A spreadsheet's error is a bad cell, and in "#,name" and "%,flow" the mark is a heading.
bool starts_comment(std::string_view text) {
  return is_one_of(text[0], "#%/") &&
         matches(text.substr(0, 8), R"(^(//|[#%](?!N/A|NAME\?|(DIV/0|NULL|NUM|REF|VALUE)!|[,;][^,;\n])))");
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
    const bool may_comment =
        blank_so_far || (numbers && !quoted && is_one_of(before, " \t") && letter != '%' &&
                         end + 1 < rest.size() && !is_digit(rest[end + 1]));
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

// Whether the separator could part the columns of this record. Blanks beside a comma only align them, and
// between blanks any comma is a decimal one.
bool parts(std::string_view bare, char separator) {
  if (separator == ' ') {
    return matches(trimmed(bare), R"(\s)") && !matches(bare, R"((?<!\d),|,(?!\d)|,[^\s,]*+,)");
  }
  return trimmed(bare).find(separator) != npos && (separator != '\t' || !matches(bare, ",\t|\t,"));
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

std::string unquoted(std::string_view cell) {
  const bool is_quoted = cell.starts_with('"') && matches(cell, R"(^"([^"]++|"")*+"$)");
  return std::string(is_quoted ? trimmed(replaced(std::string(cell.substr(1, cell.size() - 2)), "\"\"", "\""))
                               : cell);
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
  // A spreadsheet quotes a comment that holds the separator.
  row.comment = row.comment || (row.cells.size() == 1 && starts_comment(row.cells[0]));
  return row;
}

// Takes the brackets from numbers, as in OpenFOAM's "(0.2 4e-06)". The name in "Q = [0 4" becomes a comment.
void add_record(std::vector<Record>& records, Record record) {
  const auto count = [&](char mark) { return std::ranges::count(record.bare, mark); };
  const bool is_edge = count('(') != count(')') || count('[') != count(']') || count('{') != count('}');
  const std::string list =
      is_edge ? rewritten(record.bare, R"(^(?=\s*+\p{L})[^(\[{]*+(?=[(\[{].*\d))", "") : record.bare;
  if (has_only_numbers(list) && (is_edge || matches(list, R"(^\s*+[(\[{].*[)\]}][\s,;]*+$)"))) {
    const std::string name = record.bare.substr(0, record.bare.size() - list.size());
    records.insert(records.end(), name.empty() ? 0 : 1, {record.line, name, name, true});
    record.text = record.bare = rewritten(list, R"([)\]}][\s,;]*+$|[()\[\]{}])", " ");
  }
  records.push_back(std::move(record));
}

// The first number with this mark that could hold thousands, or that could not, and its line.
std::optional<std::pair<std::string, int>> find_mark(const Delimited& table, const Indices& columns,
                                                     char mark, bool doubtful) {
  for (const Delimited::Row& row : table.rows) {
    for (const std::size_t column : columns) {
      const std::string cell(row.cell(column));
      // Only points may stand before a unit.
      const std::string number = mark == '.' ? cell.substr(0, cell.find(' ')) : cell;
      if (number.find(mark) != npos && cell_number(number) && may_be_thousands(number, mark) == doubtful) {
        return std::pair(cell, row.line);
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
  return matches(label(), R"(^(totals?|sum|mean|average|avg|median|sd|sem|std|stdd?ev|standard dev\w*|)"
                          R"((min|max)(imum)?)(?![\w-]))");
}

std::size_t Delimited::footer(Content content) const {
  // Alone, "min" and "max" may name cases, or a maxillary artery.
  const auto is_sum = [](const Row& row) { return row.is_summary() && !matches(row.label(), "^m(in|ax)"); };
  const bool sums_up = std::ranges::any_of(rows, is_sum) && !rows[0].is_summary();
  constexpr std::string_view prose = R"(^[\s,;|"]*+(\*|[^,;|\t]{0,99}?(=|:\s|(\p{L}[^\s,;|]*+ ++){2}\w)))";
  const auto width = [&](const Row& row) { return std::ranges::count(row.text, separator); };
  // A note shows two of three signs. Where numbers fill the table, a lone cell is enough.
  const auto is_note = [&](const Row& row, const Row& above) {
    const bool is_alone = row.cells.size() == 1 && rows[0].cells.size() > 1;
    const bool is_short =
        separator == ' ' ? !matches(row.text, R"(\s\d.*\s\d)") : width(row) < width(rows[0]);
    const bool stands_out =
        matches(row.text, prose) || row.line > above.line + 1 || !matches(row.text, R"([\d,;|\t])");
    return is_alone ? is_short || stands_out || content == Content::numbers : is_short && stands_out;
  };
  std::size_t end = rows.size();
  while (end > 1 && ((sums_up && rows[end - 1].is_summary()) || is_note(rows[end - 1], rows[end - 2]))) {
    --end;
  }
  return end;
}

void Delimited::keep_below(int line) {
  std::erase_if(rows, [&](const Row& row) { return row.comment || row.line <= line; });
}

void Delimited::check_width(const Row& row, const Row& headings) const {
  // Between blanks, an empty cell leaves no trace.
  if (separator == ' ' ? row.cells.size() != headings.cells.size()
                       : row.cells.size() > headings.cells.size()) {
    refuse(row.line, "found {} cells, but line {} has {}; {}", row.cells.size(), headings.line,
           headings.cells.size(),
           separator == ' '
               ? "fill every cell, and put those with blanks in quotes"
               : "give each column a heading, and put any cell that holds the separator in quotes");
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
    if (records.empty() && !stated && matches(record.text, R"((?i)^"?sep=.)")) {
      stated = record.text[record.text.find('=') + 1];  // Excel's line "sep=;"
    } else if (record.text.find_first_not_of(" \t,;|\"()[]{}`") != npos) {
      add_record(records, std::move(record));
    }
  }
  table.separator = stated ? *stated : find_separator(records, numbers);
  // People mix tabs and spaces without seeing it, and align two columns with several tabs.
  const bool has_tabs = numbers && table.separator == '\t';
  const bool is_aligned =
      has_tabs && std::ranges::none_of(records, [](const Record& record) {
        return has_only_numbers(record.bare) && matches(record.bare, R"(^\s*+\S++\s++\S++\s++\S)");
      });
  for (const Record& record : records) {
    Delimited::Row row =
        split(record, has_tabs && trimmed(record.bare).find('\t') == npos ? ' ' : table.separator);
    if (is_aligned && row.cells.size() > 2 &&
        std::ranges::count(row.cells, "") + 2 == std::ssize(row.cells)) {
      std::erase(row.cells, "");
    }
    if (row.cells.size() > max_columns) {
      table.refuse(row.line, "this is past the limit of {} columns; give each sample a row", max_columns);
    }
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
  return matches(cell, R"(^[-+]?[1-9]\d{0,2}[.,]\d{3}(?!\d|[eEdD][-+\d]))") &&
         cell[cell.find_first_of(".,")] == mark;
}

bool has_doubtful_points(const Delimited& table, const Indices& columns) {
  // A program that parts its columns with blanks may print each value with three decimals.
  const auto is_printed = [&](const Delimited::Row& row) {
    return std::ranges::all_of(columns, [&](auto k) { return k == 0 || row.cell(k).find('.') != npos; });
  };
  return table.separator != ',' && !find_mark(table, columns, '.', false) &&
         !(table.separator == ' ' && std::ranges::all_of(table.rows, is_printed));
}

void check_decimal_mark(const Delimited& table, const Indices& columns) {
  const auto point = find_mark(table, columns, '.', true);
  const auto comma = find_mark(table, columns, ',', true);
  const auto decimal_comma = find_mark(table, columns, ',', false);
  const bool for_comma = decimal_comma ? point || find_mark(table, columns, '.', false) : comma.has_value();
  if (for_comma || (point && has_doubtful_points(table, columns))) {
    const auto& [cell, line] = !for_comma ? *point : comma ? *comma : *decimal_comma;
    table.refuse(line,
                 "the {} in {} may mark decimals or thousands; write every number with a decimal point and "
                 "no thousands separator{}",
                 for_comma ? "comma" : "point", toml_string(cell),
                 for_comma ? "" : ", and part the columns with commas");
  }
}

}  // namespace bruit
