#include "case/unit_words.hpp"

#include "case/text.hpp"
#include "case/units.hpp"

namespace bruit {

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

}  // namespace bruit
