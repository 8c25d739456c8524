// Which closed shells lie in which, and so which are lumens and which obstacles.
#pragma once

#include "surface/closing/close_vessel.hpp"
#include "surface/closing/faces.hpp"
#include "surface/closing/shell.hpp"

namespace bruit::surface {

// Takes shells that are closed and wound outwards. Keeps the lumens, with their caps found, and the obstacles
// within them, wound inwards. The rest go to `strays`.
std::vector<Shell> choose_shells(std::vector<Shell> shells, const Faces& faces, const Reading& reading,
                                 std::vector<Shell>& strays);

}  // namespace bruit::surface
