// The separate lumens of a vessel, and the obstacles in them.
#pragma once

#include <functional>

#include "surface/connectivity.hpp"

namespace bruit::surface {

// The vessel is then these pieces, and has just their openings. An obstacle, which is wound inwards, stays
// only if some of it is in a lumen.
void keep_pieces(VesselSurface& vessel, const std::vector<Mesh>& pieces);

// Drops each lumen that `is_wanted` refuses by its openings, with a note that gives the reason. It never
// drops all.
void keep_lumens(VesselSurface& vessel, const std::function<bool(const std::vector<int>&)>& is_wanted,
                 const std::string& reason);

// Drops those that have under two openings and none of the named cuts. If there are no cuts and the largest
// is such a one, the vessel is still to be opened, and all stay.
void drop_idle_lumens(VesselSurface& vessel, const std::vector<std::string>& cuts);

}  // namespace bruit::surface
