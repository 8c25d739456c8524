// The flows of Nita, Itu and Suciu on their grids, in lattice units.
//
// The paper gives the grids' sizes but not the shapes in them. Inlets, outlets and the lid are moving walls
// half a link away, a rule that every version can share exactly, and not those of Zou and He or Neumann.
#pragma once

#include <string>
#include <vector>

#include "geometry/voxels.hpp"
#include "lbm/layout/openings.hpp"

namespace bruit::papers {

enum class Flow { poiseuille, cavity, elbow, coarctation };

struct Problem {
  static constexpr double viscosity = 0.05;

  std::string name;
  geometry::Voxels voxels;
  std::vector<lbm::OpenLink> moving;
};

// The grid has `size` nodes, divided by `coarsening` along each axis.
Problem make_problem(Flow flow, const Int3& size, int coarsening);

}  // namespace bruit::papers
