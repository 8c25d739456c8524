// Text on its way into and out of case files and waveform tables.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bruit {

inline bool is_ascii(char letter) {
  return static_cast<unsigned char>(letter) < 0x80;
}

// In ASCII.
inline bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

inline bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);

// The same for names that differ only in their letter case, or in how Unicode spells their accents.
std::string folded(std::string_view name);

// Those between blanks.
std::vector<std::string> words_of(std::string_view text);

// Whether it is one of a list of words with spaces between them.
bool is_among(std::string_view word, std::string_view list);

// With ICU's regular expressions, which must be literals. The first finds one anywhere in the text, and the
// second replaces every match.
bool matches(std::string_view text, std::string_view pattern);
std::string rewritten(std::string_view text, std::string_view pattern, const char* replacement);

// Removes the finite decimal number with which `text` starts, if there is one, and returns it.
std::optional<double> take_number(std::string_view& text);

// The number that a person would write with this many significant digits.
double rounded(double value, int digits);

// A TOML string, with its quotes. Messages use it too, since it keeps a user's text on one line.
std::string toml_string(std::string_view text);

// Whether it can name a file without leaving its folder or hiding.
bool is_file_name(std::string_view name);

// One part of a TOML key, quoted only where it must be.
std::string toml_key(std::string_view name);

}  // namespace bruit
