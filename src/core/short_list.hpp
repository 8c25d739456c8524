// A list in a message. A tree with twenty outlets, or a badly damaged file, must not bury the other messages.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

namespace bruit {

// Such as "a, b, c and 17 more". `if_short` follows a list that leaves some out.
inline std::string short_list(const std::vector<std::string>& items, std::string_view if_short = "") {
  constexpr int most = 3;
  return std::ssize(items) <= most
             ? fmt::to_string(fmt::join(items, ", "))
             : fmt::format("{} and {} more{}", fmt::join(items.begin(), items.begin() + most, ", "),
                           items.size() - most, if_short);
}

}  // namespace bruit
