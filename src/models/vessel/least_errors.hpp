// Errors on which coarse grids agree, so that no change between them shows them. docs/accuracy.md has the
// rules.
#pragma once

#include "lattice/flow/wall_reader.hpp"
#include "models/vessel/plan.hpp"

namespace bruit::vessel {

// As a part of the drop to this opening.
double throat_error(const Plan& plan, int opening);

// As a part of the mean wall shear, from the wall on each level. With a `ratio`, it is what a grid that
// is so many times finer would have at most.
std::vector<double> layer_errors(const Plan& plan, const lattice::WallValues& wall, double ratio = 1);

}  // namespace bruit::vessel
