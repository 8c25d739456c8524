// From finished shells to one mesh, labelled by patch, with its list of openings.
#pragma once

#include <string>
#include <vector>

#include "geometry/closing/shell.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry::closing {

VesselSurface assemble(const std::vector<Shell>& shells, const std::vector<std::string>& face_names);

// Leaves just these openings, in this order, and renumbers their patches.
void keep_openings(VesselSurface& vessel, const std::vector<std::size_t>& kept);

// Puts the openings and their patches in order, and numbers those without a name of their own.
void arrange_openings(VesselSurface& vessel);

std::string rough_opening_warning(const Opening& opening);

}  // namespace bruit::geometry::closing
