// Which patches of a closed shell are openings.
#pragma once

#include "surface/closing/faces.hpp"
#include "surface/closing/shell.hpp"

namespace bruit::surface {

// Adds to the caps of the open ends. The shell is closed and wound outwards.
Shell with_caps(Shell shell, const Faces& faces);

}  // namespace bruit::surface
