#include "io/read_csv.hpp"

#include <fmt/core.h>

#include <charconv>

#include "io/formula_marks.hpp"
#include "io/input_file.hpp"

namespace bruit::io {
namespace {

// Removes the header from `rest`.
std::vector<Column> take_header(std::string_view& rest) {
  std::vector<Column> columns(1);
  bool quoted = false;
  for (char before = 0; !rest.empty();) {
    const char letter = rest[0];
    rest.remove_prefix(1);
    if (letter == '\n' && !quoted) {
      break;
    }
    if (letter == ',' && !quoted) {
      columns.emplace_back();
    } else if (letter != '"' || (!quoted && before == '"')) {
      columns.back().name += letter;
    }
    quoted = quoted != (letter == '"');
    before = letter;
  }
  for (Column& column : columns) {
    if (column.name.starts_with('\'') && column.name.find_first_of(formula_marks) == 1) {
      column.name.erase(0, 1);
    }
  }
  return columns;
}

}  // namespace

std::vector<Column> read_csv(const std::filesystem::path& file) {
  const std::string text = file_bytes(file, std::uint64_t{16} << 30, "Read it in pieces.");
  const auto refuse = [&](std::size_t row) {
    refuse_file(file,
                fmt::format("row {} is cut short, or not as a run writes it; run the case again", row + 1));
  };
  std::string_view rest = text;
  std::vector<Column> columns = take_header(rest);
  if (!text.ends_with('\n') && rest.empty()) {
    refuse(0);
  }
  while (!rest.empty()) {
    for (Column& column : columns) {
      double value = 0;
      const auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
      if (error != std::errc() || end == rest.end() || *end != (&column == &columns.back() ? '\n' : ',')) {
        refuse(column.values.size() + 1);
      }
      column.values.push_back(value);
      rest = {end + 1, rest.end()};
    }
  }
  return columns;
}

}  // namespace bruit::io
