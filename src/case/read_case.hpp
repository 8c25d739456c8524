// From a case file to a checked case. docs/case-files.md describes the keys.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "case/case.hpp"
#include "case/gas/gas_case.hpp"

namespace bruit {

using AnyCase = std::variant<Case, GasCase>;

std::string read_case_text(const std::filesystem::path& file);

// `overrides` are the arguments of --set. Throws InputError, starting with the file and line or the override.
AnyCase read_any_case(const std::filesystem::path& file, const std::vector<std::string>& overrides);

// The same for a case that is already in memory, as if `file` held it.
AnyCase parse_any_case(std::string_view text, const std::filesystem::path& file,
                       const std::vector<std::string>& overrides);

// For a text that is known to be incompressible.
inline Case parse_case(std::string_view text, const std::filesystem::path& file,
                       const std::vector<std::string>& overrides) {
  return std::get<Case>(parse_any_case(text, file, overrides));
}

}  // namespace bruit
