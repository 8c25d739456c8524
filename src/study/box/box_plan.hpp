// From a box's case to its grid, time step and method.
#pragma once

#include "study/simulation.hpp"

namespace bruit::study {

// What force coefficients are relative to.
struct ForceReference {
  double speed = 0;  // none if zero
  double length = 0;
  double area = 0;
  Vec3 drag = {1, 0, 0};
  Vec3 lift = {0, 1, 0};
};

struct BoxPlan {
  Plan plan;
  geometry::Voxels voxels;
  double peak_speed = 0;  // expected
  double start_time = 0;  // over which openings and an oscillating force fade in
  ForceReference reference;
  std::vector<Bounds> obstacles = {};
  // In a box with openings and curved walls. Separate pieces of fluid must not share their losses.
  bool repairs_leak = false;
};

BoxPlan plan_box(const Case& setup, const Worker& worker);

// A 2D box is one metre deep, so its flows and forces are this many times those of its layer of cells.
inline double layers_in(const Case& setup) {
  return setup.dimensions() == 2 ? 1 / setup.spacing.value() : 1;
}

}  // namespace bruit::study
