// Numbers in the cells of a user's table, with a decimal point or a decimal comma.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "case/delimited.hpp"

namespace bruit {

// If the cell holds a finite number and nothing else.
std::optional<double> cell_number(std::string_view cell);

// Refuses a table in whose numbers a comma or a point may mark either decimals or thousands.
void check_decimal_mark(const Delimited& table);

}  // namespace bruit
