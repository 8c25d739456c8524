// A TOML file with its --set overrides applied, as a tree in which each entry knows where it was given.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bruit {

struct Entry {
  enum class Kind { table, list, text, integer, real, flag, other };

  Kind kind = Kind::table;
  std::string name;         // its key in the table that holds it
  std::string origin;       // "case.toml:12" or "--set grid.spacing"
  bool overridden = false;  // --set gave this entry, or one inside it

  std::vector<Entry> children;  // a list's items, or a table's entries in order of name
  std::string text;             // a string, or how to speak of any other kind
  std::int64_t integer = 0;     // of a flag too
  double number = 0;            // of an integer too
  // Its line and column in the file. What only --set gives comes after all of that.
  std::pair<std::uint32_t, std::uint32_t> position = {};
  bool is_path = false;  // of a text in a ResolvedCase
};

// Each override is KEY=VALUE, where a VALUE that is not TOML is a string.
Entry parse_document(std::string_view text, const std::filesystem::path& file,
                     const std::vector<std::string>& overrides);

}  // namespace bruit
