// From a case file to a checked Case. docs/case-files.md describes the keys.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "case/case.hpp"

namespace bruit {

// `overrides` are the arguments of --set. Throws InputError, starting with the file and line or the override.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides);

// The same for a case that is already in memory, as if `file` held it.
Case parse_case(std::string_view text, const std::filesystem::path& file,
                const std::vector<std::string>& overrides);

}  // namespace bruit
