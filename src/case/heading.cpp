#include "case/heading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case/text.hpp"

namespace bruit {
namespace {

// With or without a power, as in "cm5" and "s-1".
bool names_a_unit(std::string_view word) {
  return is_among(
      word.substr(0, word.find_last_not_of("-12345") + 1),
      "s sec secs second seconds ms msec millisecond milliseconds us min mins minute minutes h hr hour "
      "m dm cm mm um l dl ml ul nl cc litre litres liter liters n dyn dyne dynes kdyn g kg mg "
      "pa dpa hpa kpa gpa millipascal megapascal mmhg hg torr cmh2o h2o mbar psi wu wood");
}

// In lower case, with "(" for each bracket that opens anything but a divisor.
std::vector<std::string> words_of_heading(std::string_view heading) {
  constexpr std::size_t longest = 300;
  std::string text = plain_typography(heading.substr(0, longest));
  text = lower_case(replaced(replaced(text, "MPa", "megapascal"), "mPa", "millipascal"));
  text = rewritten(rewritten(text, R"(\^|\*\*|(?<=/)\()", ""), R"([(\[])", " ( ");
  text = rewritten(text, R"(-(?!\d)|[^-(a-z\d\P{ASCII}])", " ");
  // "massFlowRate", "lpm" and "m3s" are several words, and "ms" is one.
  text = rewritten(text, R"((flow|rate|mass|volume|velocity|speed|time|frame|image)(s\b)?)", " $1 ");
  text = rewritten(
      text, R"(\b(?!(?:ms|msec|lit[er]+s)\b)([dcmu]?m3?|[dmun]?l|cc|lit[er]+s?)(?:per|p)?(s|sec|min|h|hr)\b)",
      "$1 $2");
  // The L of "Q_L_ml_s" is a side.
  text = rewritten(text, R"(\bl (?=[mu]?l |cc |[cm]?m3 ))", "left ");
  return words_of(
      rewritten(rewritten(text, R"(\b([dmun]?l|cc)pm\b)", "$1 min"), R"(\b(in|per|units?)\b)", ""));
}

}  // namespace

Heading::Heading(std::string written, int on_line) : text(std::move(written)), line(on_line) {
  std::size_t named = 0;
  bool in_name = true;
  bool in_unit = false;
  for (const std::string& word : words_of_heading(text)) {
    const bool is_unit = names_a_unit(word);
    has_factor = has_factor || matches(word, "^(x?10|1e|00|\u00D7)");
    in_name = words.empty() || (in_name && word != "(" && !is_unit && !has_factor);
    if (is_unit) {
      unit.resize(in_unit ? unit.size() : 0);
      unit.push_back(word);
    }
    in_unit = is_unit;
    if (word != "(") {
      words.push_back(word);
      name += in_name ? replaced(word, "-", "") : "";
      named += in_name ? 1 : 0;
    }
  }
  // As in "PA flow" and "second scan".
  if (unit.size() == 1 && words.back() != unit[0] && !has("t time") &&
      text.find_first_of("([/") == std::string::npos) {
    unit.clear();
  }
  has_remark = named + unit.size() < words.size();
}

bool Heading::has(std::string_view list) const {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

std::optional<double> Heading::size(const Dimension& dimension) const {
  if (unit.empty() || has_factor) {
    return std::nullopt;
  }
  try {
    // "Pa_s_m3" does not say which factors divide, so the dimension decides.
    return unit_in_si(fmt::to_string(fmt::join(unit, "/")), dimension);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool is_row_of_units(const Delimited::Row& row) {
  return std::ranges::all_of(row.cells, [](const std::string& cell) {
    const Heading heading(cell);
    return heading.words == heading.unit ||
           (heading.has_factor && !heading.unit.empty() && !is_digit(cell.back()) && !is_digit(cell[0]));
  });
}

std::vector<Heading> headings_in(const Delimited& table, std::size_t row) {
  const Delimited::Row& names = table.rows[row];
  const bool has_units = row + 1 < table.rows.size() && is_row_of_units(table.rows[row + 1]);
  std::vector<Heading> headings;
  for (const std::string& cell : names.cells) {
    const Heading own(cell, names.line);
    const Heading below(std::string(has_units ? table.rows[row + 1].cell(headings.size()) : ""));
    const bool adds = !below.words.empty() && below.unit != own.unit;
    headings.push_back(adds ? Heading(fmt::format("{} ({})", cell, below.text), names.line) : own);
  }
  return headings;
}

}  // namespace bruit
