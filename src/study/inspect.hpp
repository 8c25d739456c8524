// `bruit inspect` and `bruit init`: a first look at a surface.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bruit::study {

std::string inspect(const std::vector<std::filesystem::path>& surface, const std::string& unit, bool json);

struct Starter {
  std::string text;
  std::vector<std::string> warnings;
};

Starter init(const std::filesystem::path& surface, const std::string& unit);

}  // namespace bruit::study
