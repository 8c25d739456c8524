#include "io/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/input_file.hpp"

namespace bruit::io {

Scanner::Scanner(const std::filesystem::path& file, std::string_view bytes, std::string_view format)
    : file_(file), bytes_(bytes), rest_(without_byte_order_mark(bytes)), format_(format) {}

std::string_view Scanner::peek() const {
  std::string_view ahead = rest_;
  return take_word(ahead);
}

std::string_view Scanner::line() {
  const auto* end = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view text(rest_.begin(), end);
  rest_.remove_prefix(text.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
  return stripped(text);
}

void Scanner::expect(std::string_view keyword) {
  if (const std::string_view word = next(); !is_keyword(word, keyword)) {
    refuse(fmt::format("'{}'", keyword), word);
  }
}

double Scanner::number(std::string_view word) const {
  const std::optional<double> value = parse_number(word);
  if (!value) {
    refuse("a number such as -1.25e-3", word);
  }
  return *value;
}

std::uint64_t Scanner::count() {
  const std::string_view word = next();
  const double value = parse_number(word).value_or(-1);
  if (!(value >= 0 && value < 1e18 && value == std::floor(value))) {
    refuse("a count", word);
  }
  return static_cast<std::uint64_t>(value);
}

std::string_view Scanner::take(std::size_t count) {
  if (count > rest_.size()) {
    refuse_file(file_, "the file is truncated: it holds less than it announces. Export or copy it again.");
  }
  return std::exchange(rest_, rest_.substr(count)).substr(0, count);
}

void Scanner::refuse(std::string_view expected, std::string_view found) const {
  const bool within = !found.empty() && found.begin() >= bytes_.begin() && found.begin() < rest_.begin();
  const auto line = std::count(bytes_.begin(), within ? found.begin() : rest_.begin(), '\n') + 1;
  if (rest_.empty() && (found.empty() || (within && stripped({found.end(), bytes_.end()}).empty()))) {
    refuse_file(file_, fmt::format("the file is truncated: it ends on line {}, where {} should follow. "
                                   "Export or copy it again.",
                                   line, expected));
  }
  refuse_file(file_, fmt::format("line {} has \"{}\" where {} has {}. Correct it, or export the file again.",
                                 line, printable(found, 40), format_, expected));
}

}  // namespace bruit::io
