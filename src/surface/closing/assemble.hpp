// From finished shells to one mesh, labelled by patch, with its list of openings.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "surface/closing/shell.hpp"
#include "surface/connectivity.hpp"

namespace bruit::surface {

VesselSurface assemble(const std::vector<Shell>& shells, const std::vector<std::string>& face_names);

// Leaves just these openings, in this order, and renumbers their patches.
void keep_openings(VesselSurface& vessel, const std::vector<std::size_t>& kept);

// Puts the openings and their patches in order, and numbers those without a name of their own.
void arrange_openings(VesselSurface& vessel);

// Indices by falling area. Areas within 0.1% go by rising x, then y, then z, so that round-off decides
// nothing.
std::vector<std::size_t> order_openings(const std::vector<Opening>& openings);

// Says which openings are rough, and how many pieces have openings. It replaces its earlier remarks, which a
// cut may have made untrue.
void remark_on_openings(VesselSurface& vessel);

}  // namespace bruit::surface
