// The flow at a point between nodes, as weights on them.
//
// It is trilinear. A corner beyond a boundary, even a fluid one behind a thin wall, takes the value that a
// straight line from the point's side gives it: through the wall's own velocity at the wall, and through the
// next node behind for pressure, and for velocity at an opening.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "lbm/node/reader.hpp"

namespace bruit::lbm {

// The velocity of the wall that a link meets, or none at an opening. In lattice units.
using WallVelocity = std::function<std::optional<Vec3>(const geometry::Cut&)>;

struct Interpolation {
  struct Term {
    NodeId node = 0;
    double velocity_weight = 0;
    double density_weight = 0;
  };

  std::vector<Term> terms;
  Vec3 from_walls;
};

// None if the point, which is in space, is not in the fluid or on its boundary.
std::optional<Interpolation> interpolation_at(const geometry::Voxels& voxels, const Vec3& point,
                                              const WallVelocity& wall_velocity);

}  // namespace bruit::lbm
