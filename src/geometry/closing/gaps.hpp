// Gaps in a sheet: open ends, which are capped, and holes, which are repaired.
#pragma once

#include <optional>

#include "core/vec.hpp"
#include "geometry/closing/shell.hpp"

namespace bruit::geometry::closing {

// Adds the triangles across a rim to the mesh.
Cap cap_end(Mesh& mesh, const Rim& rim);

// Fills the gaps, and lists the shell's new caps and repairs. Returns the place of a gap that is
// neither an end nor a small hole, in which case the shell is still open.
std::optional<Vec3> fill_gaps(Shell& shell);

}  // namespace bruit::geometry::closing
