// Errors on which coarse grids agree, so that no change between them shows them. docs/accuracy.md has the
// rules.
#pragma once

#include "lattice/flow/wall_reader.hpp"
#include "models/vessel/circulation/layers.hpp"
#include "models/vessel/plan.hpp"

namespace bruit::vessel {

// As a part of the drop to this opening.
double throat_error(const Plan& plan, int opening);

// One for each point of the wall.
std::vector<Layer> wall_layers(const Plan& plan, const lattice::WallValues& wall);

// Those of the wall's points, gathered at their nearest stations.
std::vector<Layer> station_layers(const Plan& plan, const lattice::WallValues& wall);

}  // namespace bruit::vessel
