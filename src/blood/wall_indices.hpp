// Wall shear indices from sums over time. With t the shear vector and <> its mean over whole cycles,
//
//   TAWSS = <|t|>,   OSI = (1 - |<t>| / TAWSS) / 2,   RRT = 1 / |<t>|
#pragma once

#include "blood/findings.hpp"
#include "blood/scales.hpp"
#include "lbm/wall/wall_meter.hpp"

namespace bruit::blood {

// The sites' present values and their means are in lattice units, along the grid's axes. `gauge` is the mean
// of what is added to the lattice's pressure.
WallFindings wall_indices(geometry::Mesh wall, const geometry::Grid& grid, const Scales& scales,
                          const std::vector<geometry::Site>& sites, const std::vector<lbm::WallSums>& now,
                          const std::vector<lbm::WallSums>& means, double gauge);

}  // namespace bruit::blood
