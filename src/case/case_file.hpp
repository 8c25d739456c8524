// What a case of any model knows of its text, for messages that point into it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace bruit {

struct CaseFile {
  std::filesystem::path file;

  // What is allowed but may be a mistake. Each line starts with its origin.
  std::vector<std::string> warnings;

  // Where each dotted key and table was given: "case.toml:12", or "--set grid.spacing".
  std::map<std::string, std::string> origins;

  // Every file and folder that it names.
  std::vector<std::filesystem::path> inputs = {};

  // What is worth knowing, but casts no doubt on the results.
  std::vector<std::string> notes = {};

  // What may mean two things. A new run is refused with the first, and a checkpoint has settled them.
  std::vector<std::string> doubts = {};

  // The start of a message about `key`: its origin, or the file if the key was not given.
  std::string where(const std::string& key) const {
    const auto found = origins.find(key);
    return found == origins.end() ? file.string() : found->second;
  }

  [[noreturn]] void refuse(const std::string& key, const std::string& problem) const {
    throw InputError(where(key) + ": " + key + ": " + problem);
  }
};

// Errors from below know the cause and the remedy, but not the file.
template <class Make>
auto blaming(const std::string& origin, Make make) {
  try {
    return make();
  } catch (const InputError& error) {
    throw InputError(origin + ": " + error.what());
  }
}

}  // namespace bruit
