#include "models/aero/case/read_airfoil.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "case/delimited.hpp"
#include "case/text.hpp"
#include "io/input_file.hpp"

namespace bruit::aero {
namespace {

namespace fs = std::filesystem;
using io::refuse_file;

struct Row {
  Vec3 point;
  int line = 0;
};

// None unless the row holds only numbers.
std::vector<double> numbers_in(const Delimited::Row& row) {
  std::vector<double> numbers;
  for (const std::string& cell : row.cells) {
    if (const std::optional<double> number = cell_number(cell)) {
      numbers.push_back(*number);
    } else if (!cell.empty()) {
      return {};
    }
  }
  return numbers;
}

// Before the points may come titles, their count, or the four bounds of an MSES grid.
bool starts_the_points(const Delimited::Row& row, const Delimited::Row& next) {
  const std::size_t count = numbers_in(row).size();
  return count >= 2 && !(count == 4 && numbers_in(next).size() == 2);
}

// Unlike a title such as "NACA 2412" or "Camber 0.02", it has no word, and an x or a y on a unit chord.
bool is_damaged_point(const Delimited::Row& row) {
  const bool has_fraction = row.cell(1).find_first_of(".,") != std::string_view::npos;
  const bool has_word = matches(row.text, R"((?i)(^|[\s,;"])(?!nan|inf|n/?a\b|null|none)\p{L}[\p{L}/]{2})");
  return row.cells.size() <= 2 && !has_word &&
         (std::abs(cell_number(row.cell(0)).value_or(2)) <= 1 ||
          (has_fraction && std::abs(cell_number(row.cell(1)).value_or(1)) < 1));
}

// Of other columns than x and y, or of those two in another order, the headings decide.
void keep_x_and_y(Delimited& table) {
  for (std::size_t k = 0; k < table.rows.size(); ++k) {
    std::string axes;
    for (const std::string& cell : table.rows[k].cells) {
      axes += matches(cell, R"((?i)^[xyz](?![a-z]))") ? lower_case(cell)[0] : '-';
    }
    if (matches(axes, "^-*+(x-*+y|y-*+x)-*+$")) {
      for (Delimited::Row& row : std::span(table.rows).subspan(k)) {
        row.cells = row.cells.size() == axes.size()
                        ? std::vector{row.cells[axes.find('x')], row.cells[axes.find('y')]}
                        : row.cells;
      }
      return;
    }
    if (numbers_in(table.rows[k]).size() >= 2) {
      return;
    }
  }
}

// Whether x has gone along the chord and come back. The first row may hold counts.
bool goes_round(std::span<const Row> rows) {
  Bounds bounds;
  double travel = 0;
  for (std::size_t k = 2; k < rows.size(); ++k) {
    bounds.add(rows[k].point);
    travel += std::abs(rows[k].point.x - rows[k - 1].point.x);
  }
  return rows.size() >= blocks::fewest_outline_points && travel > 1.5 * bounds.size().x;
}

// Text may stand above the points and between the two surfaces. Once they have gone round the section, all
// else is notes, such as a table of the camber line.
std::vector<Row> rows_in(const fs::path& file) {
  Delimited table = read_delimited(file, file.string(), Delimited::Content::numbers);
  keep_x_and_y(table);
  table.keep_below(0);
  auto row = std::ranges::adjacent_find(table.rows, starts_the_points);
  const bool has_z = row != table.rows.end() && numbers_in(*row).size() == 3;
  row -= row != table.rows.begin() && row != table.rows.end() && is_damaged_point(row[-1]) ? 1 : 0;
  table.rows.erase(table.rows.begin(), row);
  constexpr int most_titles = 4;
  int titles = 0;
  std::vector<std::vector<Row>> parts(1);
  for (const Delimited::Row& line : table.rows) {
    const std::vector<double> values = numbers_in(line);
    // CAD programs add a z of zero.
    const bool is_pair = values.size() == 2 || (values.size() == 3 && has_z && values[2] == 0);
    if (is_pair && std::isfinite(values[0] * values[0] + values[1] * values[1])) {
      parts.back().push_back({{values[0], values[1], 0}, line.line});
    } else if (parts.size() > 1 || (!is_damaged_point(line) && goes_round(parts[0]))) {
      parts.emplace_back();
    } else if (is_damaged_point(line) || cell_number(line.cells[0]) || cell_number(line.cell(1)) ||
               ++titles > most_titles) {
      refuse_file(file, fmt::format("line {} has {} where an airfoil has x and y. Give two finite numbers "
                                    "with decimal points, such as 0.25 0.0594, and one separator throughout.",
                                    line.line, toml_string(line.text.substr(0, 60))));
    }
  }
  if (const auto other = std::find_if(parts.begin() + 1, parts.end(), goes_round); other != parts.end()) {
    refuse_file(file, fmt::format("a second section starts at line {}. Bruit meshes one; remove the others.",
                                  other->front().line));
  }
  std::erase_if(table.rows, [&](const Delimited::Row& line) {
    return parts[0].empty() || line.line > parts[0].back().line;
  });
  check_decimal_mark(table, {0, 1, 2});
  return parts[0];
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

blocks::Outline read_airfoil(const fs::path& file) {
  std::vector<Row> rows = rows_in(file);
  if (!rows.empty()) {
    drop_counts(file, rows);
  }
  if (rows.size() < blocks::fewest_outline_points) {
    refuse_file(file,
                fmt::format("the file has {} points, so it is truncated or is no airfoil. Give at least "
                            "{} lines with only x and y.",
                            rows.size(), blocks::fewest_outline_points));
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
  blocks::Outline outline(rows.size());
  std::transform(rows.begin(), rows.end(), outline.begin(), [](const Row& row) { return row.point; });
  outline.erase(std::unique(outline.begin(), outline.end()), outline.end());
  if (!blocks::starts_above(outline)) {
    std::reverse(outline.begin(), outline.end());
  }
  return outline;
}

}  // namespace bruit::aero
