// `bruit inspect` and `bruit init`: a first look at a surface or an image.
#pragma once

#include <filesystem>

#include "lattice/case.hpp"

namespace bruit::studies {

// `surface` is a vessel's files, or one case file, which gives the unit and the lumen itself.
// With a `view`, it also writes that HTML file.
std::string inspect(const std::vector<std::filesystem::path>& surface, const std::string& unit, bool json,
                    const lattice::Case::Geometry::Lumen& lumen = {}, const std::filesystem::path& view = {});

struct Starter {
  std::string text;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

// `surface` may also be one project or job of SimVascular's, which gives the whole case.
Starter init(const std::vector<std::filesystem::path>& surface, const std::string& unit,
             const lattice::Case::Geometry::Lumen& lumen = {});

}  // namespace bruit::studies
