// Tables of an airfoil's coordinates.
#pragma once

#include <filesystem>

#include "geometry/blocks/outline.hpp"

namespace bruit {

// Selig order (from the trailing edge round the nose and back, either way) or Lednicer order (one surface
// and then the other). Returns the file's own coordinates, upper surface first. Throws InputError.
geometry::Outline read_airfoil(const std::filesystem::path& file);

}  // namespace bruit
