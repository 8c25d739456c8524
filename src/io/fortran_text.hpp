// Numbers in text as Fortran programs write them.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>

namespace bruit::io {

// Without a byte-order mark, or the end-of-file mark of DOS.
inline std::string_view without_marks(std::string_view text) {
  text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  text.remove_suffix(text.ends_with('\x1A') ? 1 : 0);
  return text;
}

// Removes the next word from the text and returns it. Empty at the end.
inline std::string_view take_word(std::string_view& text) {
  const auto separates = [](char letter) {
    return letter == ' ' || letter == ',' || letter == ';' || (letter >= '\t' && letter <= '\r');
  };
  const auto start = std::find_if_not(text.begin(), text.end(), separates);
  const auto end = std::find_if(start, text.end(), separates);
  text = {end, text.end()};
  return {start, end};
}

// The exponent may be marked by D. The number need not be finite.
inline std::optional<double> fortran_number(std::string_view word) {
  word.remove_prefix(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
  std::array<char, 64> letters{};
  if (word.size() > letters.size()) {
    return std::nullopt;
  }
  const char* end = std::transform(word.begin(), word.end(), letters.data(),
                                   [](char letter) { return letter == 'D' || letter == 'd' ? 'e' : letter; });
  double number = 0;
  const auto parsed = std::from_chars(letters.data(), end, number);
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace bruit::io
