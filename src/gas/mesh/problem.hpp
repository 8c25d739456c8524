// What the compressible solver is given, in the units of state.hpp.
#pragma once

#include <vector>

#include "blocks/block_grid.hpp"
#include "gas/scheme/settings.hpp"

namespace bruit::gas {

struct Condition {
  double pressure = 0;     // of an outlet
  double temperature = 0;  // of a wall; zero if it is adiabatic
  Vec2<double> velocity = {0, 0};
  bool slips = false;  // a wall, although the flow is viscous
};

struct Problem {
  blocks::BlockGrid grid;
  std::vector<Condition> conditions;  // for each patch
  Scheme<double> scheme;
  Vec2<double> vortex = {0, 0};  // where a far field takes the body's circulation to be
  int grids = 1;                 // of the multigrid, with the finest
  bool single_precision = false;
};

}  // namespace bruit::gas
