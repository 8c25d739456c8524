// The one way from a user's file to text.
#pragma once

#include <filesystem>
#include <string>

namespace bruit {

// In UTF-8 with \n between its lines, whatever its encoding was. `origin` starts the message if the file
// cannot be opened or is too large.
std::string read_text(const std::filesystem::path& file, int max_megabytes, const std::string& origin);

}  // namespace bruit
