// From a box's case to its grid, time step and method.
#pragma once

#include "lattice/plan.hpp"
#include "models/box/case.hpp"

namespace bruit::box {

// What force coefficients are relative to.
struct ForceReference {
  double speed = 0;  // none if zero
  double length = 0;
  double area = 0;
  Vec3 drag = {1, 0, 0};
  Vec3 lift = {0, 1, 0};
};

struct Plan : lattice::Plan {
  Case resolved;  // with every automatic choice filled in
  geometry::Voxels voxels;
  ForceReference reference = {};
  std::vector<Bounds> obstacles = {};
  // In a box with openings and curved walls. Separate pieces of fluid must not share their losses.
  bool repairs_leak = false;
  bool starts_from_rest = true;  // or else from a coarser grid's flow

  // A 2D box is one metre deep, so its flows and forces are this many times those of its layer of cells.
  double layers() const { return resolved.dimensions == 2 ? 1 / scales.spacing : 1; }
  // Often enough to follow vortex shedding, the driving or the sound in a balance of mass, and seldom
  // otherwise.
  std::int64_t record_interval() const { return period > 0 || !obstacles.empty() || repairs_leak ? 32 : 256; }
};

// Does every check of the input, and builds the grid. Throws ResourceError at once if that would not fit in
// the device's memory or the host's.
Plan make_plan(const Case& setup, const Context& context);

}  // namespace bruit::box
