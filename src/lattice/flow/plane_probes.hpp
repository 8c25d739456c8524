// Probes that read the pressure on a plane figure across a vessel, and the flow through it.
#pragma once

#include <functional>

#include "geometry/cap.hpp"
#include "lbm/layout/openings.hpp"
#include "parallel/team.hpp"

namespace bruit::lattice {

// Says whether a point counts. All do, unless a figure is read on several levels.
using Counts = std::function<bool(const Vec3&)>;

// The mean over the figure, from a straight line fitted to the density between two depths, in cells.
std::vector<lbm::ProbeNode> pressure_probes(const geometry::Voxels& voxels, const parallel::Team& team,
                                            const geometry::Cap& cap, double from, double to,
                                            const Counts& counts = {});

// What crosses the links through a flat figure, along its normal, over its `area` in cells.
std::vector<lbm::ProbeNode> flow_probes(const geometry::Voxels& voxels, const geometry::Cap& cap, double area,
                                        const Counts& counts = {});

}  // namespace bruit::lattice
