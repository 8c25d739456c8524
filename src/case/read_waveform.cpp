#include "case/read_waveform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "case/text.hpp"
#include "case/waveform_header.hpp"
#include "core/error.hpp"

namespace bruit {
namespace {

constexpr int max_megabytes = 10;

struct Row {
  int line = 0;
  char separator = ' ';
  std::vector<std::string> cells;  // those that are not empty
};

[[noreturn]] void refuse(const std::filesystem::path& file, int line, const std::string& problem) {
  throw InputError(fmt::format("{}:{}: {}", file.string(), line, problem));
}

bool is_quote(char letter) {
  return letter == '"' || letter == '\'';
}

// A space stands for tabs too.
std::vector<std::string> split(std::string_view line, char separator) {
  std::vector<std::string> cells;
  std::string cell;
  const auto finish = [&] {
    if (!trimmed(cell).empty()) {
      cells.emplace_back(trimmed(cell));
    }
    cell.clear();
  };
  bool quoted = false;
  for (const char letter : line) {
    if (is_quote(letter)) {
      quoted = !quoted;
    } else if (!quoted && (letter == '\t' ? ' ' : letter) == separator) {
      finish();
    } else {
      cell += letter;
    }
  }
  finish();
  return cells;
}

// A comma is a decimal one wherever something else parts the columns, as in "0,1;5,2" or "0,1 5,2".
char separator_of(std::string_view line) {
  if (const auto mark = line.find_first_of(";|"); mark != std::string_view::npos) {
    return line[mark];
  }
  const std::vector<std::string> words = split(line, ' ');
  const bool loose_comma = std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return word.starts_with(',') || word.ends_with(',');
  });
  return words.size() > 1 && !loose_comma ? ' ' : ',';
}

std::optional<double> number_of(const std::string& cell) {
  const std::string text = replaced(cell, ",", ".");
  std::string_view rest = text;
  const std::optional<double> number = take_number(rest);
  return rest.empty() ? number : std::nullopt;
}

// Generous, so that a damaged first row is reported and not skipped as a title.
bool starts_the_numbers(const Row& row) {
  std::string_view first = row.cells[0];
  if (number_of(row.cells[0]) && row.cells.size() <= 2) {
    return true;
  }
  return take_number(first) && row.cells.size() > 1 && number_of(row.cells[1]);
}

// A # within a cell ("1.#INF") or a spreadsheet's error ("#N/A") is a bad number, not a comment.
std::string_view without_comment(std::string_view line) {
  line = trimmed(line.substr(0, line.find("//")));
  for (const std::string_view error : {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.find(error) != std::string_view::npos) {
      return line;
    }
  }
  if (line.starts_with('#') || line.starts_with('%')) {
    return {};
  }
  return trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
}

std::vector<Row> split_rows(std::string text, std::vector<HeaderLine>& header) {
  text = replaced(replaced(std::move(text), "\r\n", "\n"), "\r", "\n");
  text = replaced(replaced(std::move(text), "\u00A0", " "), "\u2212", "-");
  std::vector<Row> rows;
  std::string_view rest = text;
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view content = without_comment(line);
    const char separator = separator_of(content);
    Row row{number, separator, split(content, separator)};
    if (!row.cells.empty() && (!rows.empty() || starts_the_numbers(row))) {
      rows.push_back(std::move(row));
    } else if (rows.empty() && line.find_first_not_of(" \t,;\"") != std::string_view::npos) {
      header.push_back({number, std::string(line)});
    }
  }
  return rows;
}

// svMultiPhysics starts with the numbers of samples and of Fourier modes. As a time, that would not rise.
void drop_count_line(const std::filesystem::path& file, std::vector<Row>& rows) {
  if (rows.size() < 3 || rows[0].cells.size() > 2) {
    return;
  }
  for (const std::string& cell : rows[0].cells) {
    if (cell.find_first_not_of("0123456789") != std::string::npos) {
      return;
    }
  }
  const double count = number_of(rows[0].cells[0]).value_or(0);
  if (count < 2 || count <= number_of(rows[1].cells[0]).value_or(count)) {
    return;
  }
  if (count != static_cast<double>(rows.size() - 1)) {
    refuse(file, rows[0].line,
           fmt::format(
               "this line seems to announce {} samples, but {} follow; correct it or remove it, and make "
               "sure that the times rise",
               count, rows.size() - 1));
  }
  rows.erase(rows.begin());
}

void check_shape(const std::filesystem::path& file, const Row& row, const Row& first) {
  for (const std::string& cell : row.cells) {
    if (!number_of(cell)) {
      refuse(file, row.line,
             fmt::format("{} is not a finite number; keep only plain numbers for time and flow, or start the "
                         "line with # if it is a remark",
                         toml_string(cell.substr(0, 40))));
    }
  }
  if (row.cells.size() == 1) {
    refuse(file, row.line, "found one number; give a time and a flow on each line");
  }
  if (row.cells.size() > 2) {
    refuse(file, row.line,
           fmt::format("found {} columns, so it is unclear which is the flow; keep only time and flow{}",
                       row.cells.size(), row.separator == ',' ? ", with decimal points" : ""));
  }
  if (row.separator != first.separator) {
    refuse(
        file, row.line,
        fmt::format("the columns are not separated as on line {}; use one separator throughout", first.line));
  }
}

// "Heart rate,75" above a sample at time 0 is a remark. Above a later one, it may be a damaged sample.
void check_last_header(const std::filesystem::path& file, const HeaderLine& last, const Row& first) {
  const std::vector<std::string> cells = split(without_comment(last.text), first.separator);
  if (cells.size() == 2 && number_of(cells[1]) && number_of(first.cells[0]) != 0.0) {
    check_shape(file, {last.number, first.separator, cells}, first);
  }
}

// Such as "1,250", but not "0,125" or "1,25".
bool may_be_thousands(std::string_view cell) {
  cell.remove_prefix(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
  const auto comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell[0] != '0' && cell.size() == comma + 4;
}

void check_decimal_mark(const std::filesystem::path& file, const std::vector<Row>& rows) {
  const std::string* example = nullptr;
  int line = 0;
  bool points = false;
  bool surely_decimal = false;
  for (const Row& row : rows) {
    for (const std::string& cell : row.cells) {
      points = points || cell.find('.') != std::string::npos;
      if (cell.find(',') == std::string::npos) {
        continue;
      }
      surely_decimal = surely_decimal || !may_be_thousands(cell);
      if (example == nullptr) {
        example = &cell;
        line = row.line;
      }
    }
  }
  if (example != nullptr && (points || !surely_decimal)) {
    refuse(file, line,
           fmt::format(
               "the comma in {} may mark decimals or thousands{}; write every number with a decimal point "
               "and no thousands separator",
               toml_string(*example), points ? ", since other numbers have a point" : ""));
  }
}

}  // namespace

Samples read_waveform(const std::filesystem::path& file, const std::string& origin) {
  std::vector<HeaderLine> header;
  std::vector<Row> rows = split_rows(read_text(file, max_megabytes, origin), header);
  drop_count_line(file, rows);
  for (const Row& row : rows) {
    check_shape(file, row, rows[0]);
  }
  if (rows.size() < 2) {
    refuse(file, rows.empty() ? 1 : rows[0].line,
           R"(found fewer than two samples; give a time and a flow on each line, such as "0.05, 81.5")");
  }
  if (!header.empty()) {
    check_last_header(file, header.back(), rows[0]);
  }
  check_decimal_mark(file, rows);

  Samples samples{{}, {}, stated_time_unit(header), stated_flow_unit(header)};
  for (const Row& row : rows) {
    const double time = *number_of(row.cells[0]);
    if (!samples.times.empty() && time <= samples.times.back()) {
      refuse(file, row.line,
             fmt::format(
                 "the time {} does not rise from {}; give one cycle in order, with the time in the first "
                 "column",
                 time, samples.times.back()));
    }
    samples.times.push_back(time);
    samples.values.push_back(*number_of(row.cells[1]));
  }
  return samples;
}

}  // namespace bruit
