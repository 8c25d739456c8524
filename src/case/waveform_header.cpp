#include "case/waveform_header.hpp"

#include <algorithm>

#include "case/text.hpp"
#include "case/units.hpp"

namespace bruit {
namespace {

using Header = std::vector<Delimited::Row>;

// A line such as "Repetition time (ms): 40" describes the scan, not a column.
bool is_setting(const HeaderWord& next) {
  return is_digit(next.text[0]);
}

// "US", "MS" and "s" also occur in titles, so a unit counts only after the word for time, in brackets in
// the columns' own line, or at the start of a row of units.
std::optional<StatedUnit> stated_time_unit(const Header& header) {
  for (auto line = header.rbegin(); line != header.rend(); ++line) {
    const std::vector<HeaderWord> words = header_words(line->text);
    for (std::size_t k = 0; k < words.size(); ++k) {
      const bool joined = words[k].text.starts_with("time") && words[k].text != "times";
      const auto unit = time_units().find(words[k].text.substr(joined ? 4 : 0));
      const bool last = k + 1 == words.size();
      if (unit == time_units().end() || (!last && is_setting(words[k + 1]))) {
        continue;
      }
      const bool after_time = k > 0 && (words[k - 1].text == "time" || words[k - 1].text == "t");
      const bool in_columns = words[k].bracketed && line == header.rbegin();
      const bool in_unit_row = k == 0 && (last || volume_units().contains(words[1].text) ||
                                          length_units().contains(words[1].text));
      if (joined || after_time || in_columns || in_unit_row) {
        return StatedUnit{unit->first, unit->second, line->line};
      }
    }
  }
  return std::nullopt;
}

// One of `amounts` over a time.
std::optional<StatedUnit> stated_rate(const Header& header, const UnitSizes& amounts) {
  for (auto line = header.rbegin(); line != header.rend(); ++line) {
    const std::vector<HeaderWord> words = header_words(line->text);
    // A line such as "Cardiac output 5 L/min" says nothing of the column.
    if (std::any_of(words.begin(), words.end(), is_setting) && line != header.rbegin()) {
      continue;
    }
    for (std::size_t k = 1; k < words.size(); ++k) {
      const auto amount = amounts.find(words[k - 1].text);
      const auto time = time_units().find(words[k].text);
      if (amount != amounts.end() && time != time_units().end() && !(k > 1 && is_setting(words[k - 2]))) {
        return StatedUnit{amount->first + "/" + time->first, amount->second / time->second, line->line};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<HeaderWord> header_words(const std::string& line) {
  const std::string text = replaced(replaced(lower_case(plain_typography(line)), "^", ""), "**", "") + " ";
  std::vector<HeaderWord> words;
  std::size_t start = 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (is_letter(text[k]) || is_digit(text[k]) || !is_ascii(text[k])) {
      continue;
    }
    const std::string word = text.substr(start, k - start);
    if (!word.empty() && word != "in" && word != "per") {
      const bool opened = start > 0 && (text[start - 1] == '(' || text[start - 1] == '[');
      words.push_back({word, opened && (text[k] == ')' || text[k] == ']')});
    }
    start = k + 1;
  }
  return words;
}

const UnitSizes& time_units() {
  static const UnitSizes sizes = {{"s", 1},
                                  {"sec", 1},
                                  {"secs", 1},
                                  {"second", 1},
                                  {"seconds", 1},
                                  {"ms", 1e-3},
                                  {"msec", 1e-3},
                                  {"millisecond", 1e-3},
                                  {"milliseconds", 1e-3},
                                  {"us", 1e-6},
                                  {"min", 60},
                                  {"minute", 60},
                                  {"minutes", 60},
                                  {"h", 3600},
                                  {"hour", 3600}};
  return sizes;
}

const UnitSizes& volume_units() {
  static const UnitSizes sizes = {{"m3", 1},        {"l", 1e-3},      {"litre", 1e-3}, {"liter", 1e-3},
                                  {"litres", 1e-3}, {"liters", 1e-3}, {"dm3", 1e-3},   {"dl", 1e-4},
                                  {"ml", 1e-6},     {"cc", 1e-6},     {"cm3", 1e-6},   {"mm3", 1e-9},
                                  {"ul", 1e-9},     {"nl", 1e-12}};
  return sizes;
}

const UnitSizes& length_units() {
  static const UnitSizes sizes = {{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"um", 1e-6}};
  return sizes;
}

StatedUnits stated_units(const Header& header) {
  if (header.empty()) {
    return {};
  }
  // A title's speed is more likely the scanner's limit than the column's unit.
  StatedUnits stated{stated_time_unit(header), stated_rate(header, volume_units()),
                     stated_rate({header.back()}, length_units()), column_headings(header)};
  if (stated.flow && stated.speed) {
    (stated.flow->line == stated.speed->line ? stated.speed : stated.flow).reset();
  }
  // A column's own heading outweighs any title.
  const auto& [times, values] = stated.headings;
  if (times.unit || (times.holds != Holding::unstated && times.holds != Holding::time)) {
    stated.time = times.unit;
  }
  if (values.unit) {
    stated.flow = values.holds == Holding::flow ? values.unit : std::nullopt;
    stated.speed = values.holds == Holding::speed ? values.unit : std::nullopt;
  }
  return stated;
}

}  // namespace bruit
