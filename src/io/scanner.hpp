// Words, lines and bytes from a file in memory. Nothing is read beyond its end.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "io/words.hpp"

namespace bruit::io {

class Scanner {
 public:
  // `format` names the kind of file in messages. All three must outlive the scanner.
  Scanner(const std::filesystem::path& file, std::string_view bytes, std::string_view format);

  // Both are empty at the end of the file.
  std::string_view next() { return take_word(rest_); }
  std::string_view peek() const;
  // The rest of the line, stripped. The next line follows.
  std::string_view line();
  std::string_view rest() const { return rest_; }

  void expect(std::string_view keyword);
  double number() { return number(next()); }
  double number(std::string_view word) const;
  std::uint64_t count();
  // Exactly so many bytes.
  std::string_view take(std::size_t count);

  [[noreturn]] void refuse(std::string_view expected, std::string_view found) const;

 private:
  const std::filesystem::path& file_;
  std::string_view bytes_;
  std::string_view rest_;
  std::string_view format_;
};

}  // namespace bruit::io
