#include "io/words.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace bruit::io {
namespace {

template <class Separates>
std::string_view take_between(std::string_view& text, Separates separates) {
  const auto* start = std::find_if_not(text.begin(), text.end(), separates);
  const auto* end = std::find_if(start, text.end(), separates);
  text = {end, text.end()};
  return {start, end};
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::equal(word.begin(), word.end(), keyword.begin(), keyword.end(),
                    [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); });
}

std::string bare_name(std::string_view name) {
  std::string bare;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0) {
      bare += static_cast<char>(std::tolower(letter));
    }
  }
  return bare;
}

std::string_view stripped(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\""), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\"") + 1);
}

std::string printable(std::string_view text, std::size_t most) {
  std::string shown(text.substr(0, most));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return shown;
}

std::string_view take_word(std::string_view& text) {
  return take_between(text, [](unsigned char letter) { return letter <= ' '; });
}

std::string_view take_list_item(std::string_view& text) {
  return take_between(text, [](char letter) {
    return letter == ' ' || letter == ',' || letter == ';' || (letter >= '\t' && letter <= '\r');
  });
}

std::optional<double> parse_number(std::string_view word) {
  word.remove_prefix(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto parsed = std::from_chars(word.begin(), word.end(), value);
  return parsed.ec == std::errc{} && parsed.ptr == word.end() ? std::optional(value) : std::nullopt;
}

std::optional<double> fortran_number(std::string_view word) {
  std::array<char, 64> letters{};
  if (word.size() > letters.size()) {
    return std::nullopt;
  }
  std::replace_copy_if(
      word.begin(), word.end(), letters.begin(), [](char letter) { return letter == 'D' || letter == 'd'; },
      'e');
  return parse_number({letters.data(), word.size()});
}

}  // namespace bruit::io
