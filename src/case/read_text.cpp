#include "case/read_text.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <fstream>
#include <optional>

#include "case/text.hpp"
#include "core/error.hpp"

namespace bruit {
namespace {

// ICU finds the encoding from the statistics of words, of which a table has too few: it takes UTF-8 with one
// micro sign for Latin-1, and Latin-1 for UTF-16. So it is shown these words too, within the 8 kB that it
// counts. It is sure of UTF-8 from four accents on, and the rest makes a Western code page its first guess.
constexpr std::string_view prior = " and the \u00DCbergr\u00F6\u00DFen caf\u00E9 ";
constexpr int mere_guess = 10;  // ICU's confidence, of 100, in an encoding that nothing speaks for

std::optional<std::string> decoded(const std::string& bytes) {
  const std::string sample = std::string(bytes).insert(std::min(bytes.find('\n', 4000), bytes.size()), prior);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) <= mere_guess) {
    return std::nullopt;
  }
  const icu::LocalUConverterPointer converter(ucnv_open(ucsdet_getName(match, &status), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const icu::UnicodeString text(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(), status);
  std::string result;
  return U_SUCCESS(status) != 0 ? std::optional(text.toUTF8String(result)) : std::nullopt;
}

}  // namespace

std::string read_text(const std::filesystem::path& file, int max_megabytes, const std::string& origin) {
  std::error_code failure;
  std::ifstream in(file, std::ios::binary);
  if (!in || std::filesystem::is_directory(file, failure)) {
    throw InputError(fmt::format("{}: cannot read {}; check that it exists, is a file and may be read",
                                 origin, toml_string(file.string())));
  }
  std::string bytes;
  std::string block(1 << 16, '\0');
  while (in.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block, 0, in.gcount());
    if (bytes.size() > max_megabytes * std::size_t{1'000'000}) {
      throw InputError(
          fmt::format("{}: {} is larger than the limit of {} MB; check that it is the right file", origin,
                      toml_string(file.string()), max_megabytes));
    }
  }
  const std::optional<std::string> text = decoded(bytes);
  if (!text || text->find('\0') != std::string::npos) {
    throw InputError(fmt::format(
        "{}:1: this cannot be decoded as text; save it as plain text in UTF-8, or a workbook as CSV",
        file.string()));
  }
  return replaced(replaced(replaced(*text, "\uFEFF", ""), "\r\n", "\n"), "\r", "\n");
}

}  // namespace bruit
