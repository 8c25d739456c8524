// The letters that make a spreadsheet take a cell for a formula, if it starts with one.
#pragma once

#include <string_view>

namespace bruit::io {

inline constexpr std::string_view formula_marks = "=+-@\t\r";

}  // namespace bruit::io
