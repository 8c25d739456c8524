// A page as one HTML file that needs no other.
#pragma once

#include "report/page.hpp"

namespace bruit::report {

inline constexpr std::size_t most_bytes = 15'000'000;

// Always under most_bytes: figures are thinned, and lists and texts are cut short, saying so.
std::string html(const Page& page);

}  // namespace bruit::report
