// Words and numbers in a file's text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bruit::io {

// The letters that make a spreadsheet take a cell for a formula, if it starts with one.
inline constexpr std::string_view formula_marks = "=+-@\t\r";

std::string_view without_byte_order_mark(std::string_view text);

// In any letter case.
bool is_keyword(std::string_view word, std::string_view keyword);

// Just the letters and digits, in lower case.
std::string bare_name(std::string_view name);

// Without the blanks and quotes around it.
std::string_view stripped(std::string_view text);

// Its start, for a message. Bytes that are not plain text, which would upset a terminal, become '?'.
std::string printable(std::string_view text, std::size_t most);

// Removes the first word from `text` and returns it. Empty if there is none.
std::string_view take_word(std::string_view& text);
// Likewise, where commas and semicolons part words too, as in Fortran's lists.
std::string_view take_list_item(std::string_view& text);

// If the word is a number and nothing else. It need not be finite.
std::optional<double> parse_number(std::string_view word);
// Likewise, where D may mark the exponent.
std::optional<double> fortran_number(std::string_view word);

}  // namespace bruit::io
