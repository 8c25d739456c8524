// A vessel with a core along it. The core is the lumen if the rest is a wall with thickness, and an obstacle
// if it is a catheter.
#pragma once

#include <optional>

#include "surface/closing/close_vessel.hpp"
#include "surface/closing/faces.hpp"
#include "surface/closing/shell.hpp"

namespace bruit::surface {

// A core of this share of the outer width is the bore of a wall.
inline constexpr double thinnest_core = 0.62;

// A file that is named after its device says nothing of which part that is.
bool is_named_obstacle(const Shell& inner, const Shell& outer, const Faces& faces);

// For a shell with its caps, of which some may be rings.
Shell bore_or_whole(Shell shell, const Faces& faces, const Reading& reading);

// The inner shell with its caps, if the outer one is only the far side of its wall.
std::optional<Shell> bore_within(const Shell& outer, const Shell& inner, const Faces& faces,
                                 const Reading& reading);

// Refuses a ring that is mostly hole, unless the case has said that its core is an obstacle.
void refuse_thin_rings(const VesselSurface& vessel, const Reading& reading);

}  // namespace bruit::surface
