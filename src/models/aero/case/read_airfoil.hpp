// Tables of an airfoil's coordinates.
#pragma once

#include <filesystem>

#include "blocks/outline.hpp"

namespace bruit::aero {

// Selig order (from the trailing edge round the nose and back, either way) or Lednicer order (one surface
// and then the other). Returns the file's own coordinates, upper surface first. Throws InputError.
blocks::Outline read_airfoil(const std::filesystem::path& file);

}  // namespace bruit::aero
