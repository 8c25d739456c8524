// Which patches of a closed shell are openings.
#pragma once

#include <string>
#include <vector>

#include "surface/closing/shell.hpp"

namespace bruit::surface {

// What a face's name suggests.
enum class Hint { none, wall, cap };

Hint hint_of(std::string face_name);

// Adds to the caps of the open ends. The shell is closed and wound outwards.
void find_caps(Shell& shell, const std::vector<std::string>& face_names);

}  // namespace bruit::surface
