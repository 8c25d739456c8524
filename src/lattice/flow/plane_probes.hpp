// Probes that read the pressure on a plane figure across a vessel, and the flow through it.
#pragma once

#include "geometry/cap.hpp"
#include "lbm/layout/openings.hpp"
#include "parallel/team.hpp"

namespace bruit::lattice {

// A node in a crevice of a rim may be sealed off, and would swell if it were fed.
bool is_well_joined(const geometry::Voxels& voxels, geometry::NodeId node);

// The mean over the figure, from a straight line fitted to the density between two depths, in cells.
std::vector<lbm::ProbeNode> pressure_probes(const geometry::Voxels& voxels, const parallel::Team& team,
                                            const geometry::Cap& cap, double from, double to);

// What crosses the links through a flat figure, along its normal, over its `area` in cells.
std::vector<lbm::ProbeNode> flow_probes(const geometry::Voxels& voxels, const geometry::Cap& cap,
                                        double area);

}  // namespace bruit::lattice
