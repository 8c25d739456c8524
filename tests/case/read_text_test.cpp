#include "case/read_text.hpp"

#include "case/text.hpp"
#include "support/case_files.hpp"

namespace bruit::test {
namespace {

// Of letters below U+0100.
std::string encoded(std::u16string_view text, int bytes, bool big_endian = false) {
  std::string result;
  for (const char16_t letter : text) {
    const auto [high, low] = std::pair(static_cast<char>(letter >> 8), static_cast<char>(letter));
    result += bytes == 1 ? std::string{low} : big_endian ? std::string{high, low} : std::string{low, high};
  }
  return result;
}

TEST_F(CaseFile, OneOddLetterIsDecodedInAFileOfAnyLength) {
  const std::vector<std::pair<std::u16string, std::string>> lines = {
      {u"t,Q (\u00B5L/s)", "t,Q (\u00B5L/s)"},
      {u"Time (\u00B5s),Flow", "Time (\u00B5s),Flow"},
      {u"r\u00E9nale", "r\u00E9nale"},
      {u"Rp (dyn\u00B7s/cm5)", "Rp (dyn\u00B7s/cm5)"},
      {u"# 15 \u00B0C in the tunnel and on the wing", "# 15 \u00B0C in the tunnel and on the wing"}};
  for (const auto& [wide, line] : lines) {
    for (const int count : {0, 3, 2000}) {
      // An exponent's e is a word to ICU.
      for (const std::string row : {"\n0.25,80", "\n2.5e-1,8e+1"}) {
        const std::string rows = replaced(std::string(count, '*'), "*", row);
        const std::string plain = line + rows;
        const std::u16string text = wide + std::u16string(rows.begin(), rows.end());
        for (const std::string& bytes : {plain, "\uFEFF" + plain, encoded(text, 1),
                                         encoded(u"\uFEFF" + text, 2), encoded(u"\uFEFF" + text, 2, true)}) {
          EXPECT_TRUE(read_text(folder.write("text", bytes), 1, "") == plain)
              << line << count << bytes.substr(0, 60);
        }
      }
    }
  }
}

TEST_F(CaseFile, OtherCodePagesAreDecodedFromASentence) {
  const std::string russian =
      "\xEF\xEE\xF2\xEE\xEA \xE2 \xE0\xEE\xF0\xF2\xE5 \xEF\xEE\xF1\xEB\xE5 \xEE\xEF\xE5\xF0\xE0\xF6\xE8\xE8 "
      "\xED\xE0 \xEA\xEB\xE0\xEF\xE0\xED\xE5 \xE8 \xEF\xF0\xE8 \xED\xE0\xE3\xF0\xF3\xE7\xEA\xE5\n";
  EXPECT_TRUE(read_text(folder.write("text", russian + russian), 1, "")
                  .starts_with("\u043F\u043E\u0442\u043E\u043A "));
  EXPECT_EQ(read_text(folder.write("text", "\x93rest\x94 \x96 \x80"), 1, ""),
            "\u201Crest\u201D \u2013 \u20AC");
}

TEST_F(CaseFile, WhatIsNotTextIsRefusedAsThat) {
  for (const std::string& bytes : {std::string("PK\3\4\x14\0\6\0\b\0\0\0!\0", 14), std::string("\xFF\xFE"
                                                                                               "a\0\0\xD8",
                                                                                               6)}) {
    expect_message(fault_of([&] { read_text(folder.write("text", bytes), 1, ""); }),
                   "text:1: ", "cannot be decoded");
  }
}

TEST(Text, AQuotationThatWasCutShortIsStillUtf8) {
  EXPECT_EQ(toml_string(std::string("caf\u00E9").substr(0, 4)), "\"caf\uFFFD\"");
}

}  // namespace
}  // namespace bruit::test
