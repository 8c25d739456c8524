#include "case/text.hpp"

#include <fmt/core.h>
#include <unicode/normalizer2.h>
#include <unicode/regex.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <iterator>
#include <map>
#include <sstream>

namespace bruit {
namespace {

// It keeps a reference to the text.
icu::RegexMatcher& matcher_on(const icu::UnicodeString& text, std::string_view pattern, UErrorCode& status) {
  thread_local std::map<std::string_view, icu::RegexMatcher> compiled;
  if (!compiled.contains(pattern)) {
    compiled.try_emplace(pattern, icu::UnicodeString::fromUTF8(pattern), UREGEX_DOTALL, status);
  }
  return compiled.at(pattern).reset(text);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return result;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t start = 0;
  for (auto found = text.find(from); found != std::string::npos; found = text.find(from, start)) {
    result.append(text, start, found - start).append(to);
    start = found + from.size();
  }
  return text.replace(0, start, result);
}

std::string folded(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  return icu::Normalizer2::getNFKCCasefoldInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(name), status)
      .toUTF8String(result);
}

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

bool is_among(std::string_view word, std::string_view list) {
  return !word.empty() &&
         (' ' + std::string(list) + ' ').find(' ' + std::string(word) + ' ') != std::string::npos;
}

bool matches(std::string_view text, std::string_view pattern) {
  UErrorCode status = U_ZERO_ERROR;
  return matcher_on(icu::UnicodeString::fromUTF8(text), pattern, status).find(status) != 0;
}

std::string rewritten(std::string_view text, std::string_view pattern, const char* replacement) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  return matcher_on(icu::UnicodeString::fromUTF8(text), pattern, status)
      .replaceAll(replacement, status)
      .toUTF8String(result);
}

std::optional<double> take_number(std::string_view& text) {
  const bool plus = text.starts_with('+') && !text.starts_with("+-");
  double number = 0;
  const auto [end, failure] =
      std::from_chars(text.data() + (plus ? 1 : 0), text.data() + text.size(), number);
  if (failure != std::errc() || !std::isfinite(number)) {
    return std::nullopt;
  }
  text.remove_prefix(end - text.data());
  return number;
}

double rounded(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::string toml_string(std::string_view text) {
  // A message may have cut the text in the middle of a letter.
  std::string whole;
  std::string result = "\"";
  for (const char letter : icu::UnicodeString::fromUTF8(text).toUTF8String(whole)) {
    if (letter == '"' || letter == '\\') {
      result += {'\\', letter};
    } else if (std::iscntrl(static_cast<unsigned char>(letter)) != 0) {
      result += fmt::format("\\u{:04X}", static_cast<int>(letter));
    } else {
      result += letter;
    }
  }
  return result + '"';
}

bool is_file_name(std::string_view name) {
  return name.find_first_of(std::string_view("/\\\0", 3)) == std::string_view::npos &&
         !name.starts_with('.') && name.size() <= 200;
}

std::string toml_key(std::string_view name) {
  const bool bare = std::all_of(name.begin(), name.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
  return bare && !name.empty() ? std::string(name) : toml_string(name);
}

}  // namespace bruit
