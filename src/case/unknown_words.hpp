// What to say of a word in a case that Bruit does not know.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace bruit {

using Words = std::vector<std::string_view>;

// The candidate that the fewest edits turn `word` into.
std::string_view nearest(std::string_view word, const Words& candidates);

// The same, if `word` may be a slip of the pen for it, or its abbreviation.
std::optional<std::string_view> misspelt(std::string_view word, const Words& candidates);

// If `word`, under this dotted key, asks for something that Bruit cannot do: a sentence that says so.
std::optional<std::string_view> missing_feature(std::string_view word, std::string_view key);

}  // namespace bruit
