#include "case/waveform_header.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <string_view>

#include "case/text.hpp"

namespace bruit {
namespace {

using Sizes = std::map<std::string, double>;

const Sizes& time_units() {
  static const Sizes sizes = {{"s", 1},     {"sec", 1},     {"secs", 1},           {"seconds", 1},
                              {"ms", 1e-3}, {"msec", 1e-3}, {"millisecond", 1e-3}, {"milliseconds", 1e-3},
                              {"us", 1e-6}, {"min", 60},    {"minutes", 60}};
  return sizes;
}

const Sizes& volume_units() {
  static const Sizes sizes = {{"m3", 1},     {"l", 1e-3},   {"ml", 1e-6}, {"cc", 1e-6},
                              {"cm3", 1e-6}, {"mm3", 1e-9}, {"ul", 1e-9}};
  return sizes;
}

struct Word {
  std::string text;
  bool bracketed = false;  // it is all that stands between two brackets
};

std::vector<Word> words_of(const std::string& line) {
  std::string text = replaced(replaced(lower_case(line), "^", ""), "\u00B3", "3");
  text = replaced(replaced(text, "\u00B5", "u"), "\u03BC", "u") + " ";
  std::vector<Word> words;
  std::size_t start = 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (std::isalnum(static_cast<unsigned char>(text[k])) != 0) {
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

// A line such as "Repetition time (ms): 40" describes the scan, not a column.
bool is_setting(const Word& next) {
  return std::isdigit(static_cast<unsigned char>(next.text[0])) != 0;
}

}  // namespace

// "US", "MS" and "s" also occur in titles, so a unit counts only after the word for time, in brackets in
// the columns' own line, or at the start of a row of units.
std::optional<StatedUnit> stated_time_unit(const std::vector<HeaderLine>& header) {
  for (auto line = header.rbegin(); line != header.rend(); ++line) {
    const std::vector<Word> words = words_of(line->text);
    for (std::size_t k = 0; k < words.size(); ++k) {
      const bool joined = words[k].text.starts_with("time") && words[k].text != "times";
      const auto unit = time_units().find(words[k].text.substr(joined ? 4 : 0));
      const bool last = k + 1 == words.size();
      if (unit == time_units().end() || (!last && is_setting(words[k + 1]))) {
        continue;
      }
      const bool after_time = k > 0 && (words[k - 1].text == "time" || words[k - 1].text == "t");
      const bool in_columns = words[k].bracketed && line == header.rbegin();
      const bool in_unit_row = k == 0 && (last || volume_units().contains(words[1].text));
      if (joined || after_time || in_columns || in_unit_row) {
        return StatedUnit{unit->first, unit->second, line->number};
      }
    }
  }
  return std::nullopt;
}

std::optional<StatedUnit> stated_flow_unit(const std::vector<HeaderLine>& header) {
  for (auto line = header.rbegin(); line != header.rend(); ++line) {
    const std::vector<Word> words = words_of(line->text);
    // A line such as "Cardiac output 5 L/min" says nothing of the column.
    if (std::any_of(words.begin(), words.end(), is_setting) && line != header.rbegin()) {
      continue;
    }
    for (std::size_t k = 1; k < words.size(); ++k) {
      const auto volume = volume_units().find(words[k - 1].text);
      const auto time = time_units().find(words[k].text);
      if (volume != volume_units().end() && time != time_units().end() &&
          !(k > 1 && is_setting(words[k - 2]))) {
        return StatedUnit{volume->first + "/" + time->first, volume->second / time->second, line->number};
      }
    }
  }
  return std::nullopt;
}

}  // namespace bruit
