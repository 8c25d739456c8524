#include "case/heading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "case/text.hpp"
#include "core/error.hpp"
#include "io/words.hpp"

namespace bruit {
namespace {

constexpr std::string_view time_units =
    "s sec secs second seconds ms msec millisecond milliseconds us min mins minute minutes h hr hour";
constexpr std::string_view amount_units = "m dm cm mm um l dl ml ul nl cc litre litres liter liters";
constexpr std::string_view other_units =
    "pa dpa hpa kpa gpa millipascal megapascal mmhg hg torr cmh2o h2o mbar psi dyn dyne dynes kdyn n g kg "
    "mg wu wood";

// With or without a power, as in "cm5" and "s-1".
bool is_unit_in(std::string_view word, std::string_view list) {
  return is_among(word.substr(0, word.find_last_not_of("-12345") + 1), list);
}

bool names_a_unit(std::string_view word) {
  return is_unit_in(word, time_units) || is_unit_in(word, amount_units) || is_unit_in(word, other_units);
}

// As in "10^-6", "1e-3", "0.001" and "x1000".
bool is_a_factor(std::string_view word) {
  return std::ranges::any_of(std::array{"10", "1e", "00", "x10", "\u00D7"},
                             [&](const char* start) { return word.starts_with(start); });
}

// With blanks in rates such as "m3s" and "lpm", and round the usual names in "massFlowRate".
std::string taken_apart(std::string word) {
  for (std::size_t k = 1; k < std::min<std::size_t>(word.size(), 7) && !names_a_unit(word); ++k) {
    const std::string rest = word.substr(k);
    const std::string time = rest == "pm" ? "min"
                                          : rest.substr(rest.starts_with("per") ? 3
                                                        : rest.starts_with('p') ? 1
                                                                                : 0);
    if (is_unit_in(word.substr(0, k), amount_units) && is_unit_in(time, time_units) && time != "ms") {
      return word.substr(0, k) + ' ' + time;
    }
  }
  for (const std::string name :
       {"flow", "rate", "mass", "volume", "velocity", "speed", "time", "frame", "image"}) {
    const std::size_t at = word.find(name);
    if (at != std::string::npos && word.size() < 64) {
      const std::string rest = word.substr(at + name.size());
      return fmt::format("{} {} {}", taken_apart(word.substr(0, at)), name,
                         rest == "s" ? "" : taken_apart(rest));
    }
  }
  return word;
}

// In lower case, with "(" for each bracket that opens anything but a divisor.
std::vector<std::string> words_of_heading(const std::string& heading) {
  std::string text = replaced(replaced(plain_typography(heading), "MPa", "megapascal"), "mPa", "millipascal");
  text = replaced(replaced(replaced(lower_case(text), "^", ""), "**", ""), "/(", "/") + ' ';
  std::vector<std::string> words;
  std::string word;
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (is_letter(text[k]) || is_digit(text[k]) || !is_ascii(text[k]) ||
        (text[k] == '-' && is_digit(text[k + 1]) && word.size() < 8 && names_a_unit(word))) {
      word += text[k];
      continue;
    }
    const std::string parts =
        taken_apart(std::exchange(word, "")) + (is_among({&text[k], 1}, "( [") ? " (" : "");
    for (std::string_view rest = parts; !trimmed(rest).empty();) {
      words.emplace_back(io::take_word(rest));
    }
  }
  std::erase_if(words, [](const std::string& other) { return is_among(other, "in per unit units"); });
  return words;
}

}  // namespace

Heading::Heading(std::string written, int on_line) : text(std::move(written)), line(on_line) {
  std::size_t named = 0;
  bool in_name = true;
  bool in_unit = false;
  for (const std::string& word : words_of_heading(text)) {
    const bool is_unit = names_a_unit(word);
    has_factor = has_factor || is_a_factor(word);
    in_name = words.empty() || (in_name && word != "(" && !is_unit && !has_factor);
    if (is_unit) {
      unit.resize(in_unit ? unit.size() : 0);
      unit.push_back(word);
    }
    in_unit = is_unit;
    if (word != "(") {
      words.push_back(word);
      name += in_name ? word : "";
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
