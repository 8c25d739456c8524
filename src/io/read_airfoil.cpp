#include "io/read_airfoil.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/fortran_text.hpp"
#include "io/input_file.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

struct Row {
  Vec3 point;
  int line = 0;
};

// None unless the line holds only numbers.
std::vector<double> numbers_in(std::string_view line) {
  std::vector<double> numbers;
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    const std::optional<double> number = fortran_number(word);
    if (!number) {
      return {};
    }
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<Row> rows_in(const fs::path& file, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    refuse_file(file, "this is not UTF-8 text. Save the coordinates as plain text in UTF-8.");
  }
  std::vector<Row> rows;
  std::size_t columns = 0;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(whole.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    const std::string_view line = whole.substr(0, whole.find('#'));
    const std::vector<double> values = numbers_in(line);
    // Before the points may come titles, or their count.
    if (std::string_view rest = line; take_word(rest).empty() || (rows.empty() && values.size() < 2)) {
      continue;
    }
    columns = rows.empty() ? values.size() : columns;
    // CAD programs add a z of zero.
    const bool is_pair = values.size() == 2 || (values.size() == 3 && columns == 3 && values[2] == 0);
    if (!is_pair || !std::isfinite(values[0] * values[0] + values[1] * values[1])) {
      refuse_file(file,
                  fmt::format("line {} has \"{}\" where an airfoil has x and y. Give two finite numbers "
                              "with decimal points, such as 0.25 0.0594.",
                              number, line.substr(0, 60)));
    }
    rows.push_back({{values[0], values[1], 0}, number});
  }
  return rows;
}

// Lednicer's counts of the two surfaces' points are of one size, which a first point's x and y are not.
void drop_counts(const fs::path& file, std::vector<Row>& rows) {
  const Vec3 counts = rows[0].point;
  if (counts.x != std::floor(counts.x) || counts.y != std::floor(counts.y) ||
      std::min(counts.x, counts.y) < std::max(3.0, std::max(counts.x, counts.y) / 4)) {
    return;
  }
  if (counts.x + counts.y != std::ssize(rows) - 1) {
    refuse_file(file,
                fmt::format("line {} announces {} and {} points, but {} follow, so the file is truncated "
                            "or the counts are wrong. Correct them, or copy it again.",
                            rows[0].line, counts.x, counts.y, rows.size() - 1));
  }
  rows.erase(rows.begin());
}

// Two surfaces listed the same way have a leap of a chord between them.
void join_surfaces(std::vector<Row>& rows, double chord) {
  const auto leap = std::adjacent_find(rows.begin(), rows.end(), [&](const Row& a, const Row& b) {
    return std::abs(a.point.x - b.point.x) > 0.8 * chord;
  });
  if (leap != rows.end()) {
    leap->point.x > (leap + 1)->point.x ? std::reverse(rows.begin(), leap + 1)
                                        : std::reverse(leap + 1, rows.end());
  }
}

void check_order(const fs::path& file, const std::vector<Row>& rows, double chord) {
  const auto nose = std::min_element(rows.begin(), rows.end(),
                                     [](const Row& a, const Row& b) { return a.point.x < b.point.x; });
  // A base may lean a little.
  const double slack = 2e-3 * chord;
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    const double step = row->point.x - (row - 1)->point.x;
    if (row <= nose ? step > slack : step < -slack) {
      refuse_file(file,
                  fmt::format("x turns back at line {}. List one section, with its nose towards -x, from "
                              "the trailing edge round the nose and back, or one surface after the other.",
                              row->line));
    }
  }
  const Vec3 base = rows.back().point - rows.front().point;
  if (std::abs(base.x) > std::max(1e-3 * chord, 0.5 * std::abs(base.y))) {
    refuse_file(file,
                fmt::format("one surface ends at x = {} (line {}) and the other at x = {} (line {}), so the "
                            "file is truncated or incomplete. Take both to the trailing edge.",
                            rows.front().point.x, rows.front().line, rows.back().point.x, rows.back().line));
  }
}

}  // namespace

geometry::Outline read_airfoil(const fs::path& file) {
  const std::string bytes = file_bytes(file, 16 << 20, "Check that it is a table of an airfoil's points.");
  std::vector<Row> rows = rows_in(file, without_marks(bytes));
  if (!rows.empty()) {
    drop_counts(file, rows);
  }
  if (rows.size() < geometry::fewest_outline_points) {
    refuse_file(file,
                fmt::format("the file has {} points, so it is truncated or is no airfoil. Give at least "
                            "{} lines of x and y.",
                            rows.size(), geometry::fewest_outline_points));
  }
  Bounds bounds;
  for (const Row& row : rows) {
    bounds.add(row.point);
  }
  if (bounds.size().y >= bounds.size().x) {
    refuse_file(file,
                "the section is no longer than it is thick. Give x along the chord and then y, in one unit.");
  }
  join_surfaces(rows, bounds.size().x);
  check_order(file, rows, bounds.size().x);
  geometry::Outline outline(rows.size());
  std::transform(rows.begin(), rows.end(), outline.begin(), [](const Row& row) { return row.point; });
  outline.erase(std::unique(outline.begin(), outline.end()), outline.end());
  if (!geometry::starts_above(outline)) {
    std::reverse(outline.begin(), outline.end());
  }
  return outline;
}

}  // namespace bruit::io
