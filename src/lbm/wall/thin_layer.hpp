// The shear under a boundary layer that is too thin for the grid.
//
// The fit of stencil.hpp follows the pressure gradient G from the nodes down to the wall, but G only bends
// the profile within the layer. Where the flow speeds up along a wall that is a fraction of a cell, and the
// fit gives up to twice the true shear. There the profile is taken as u = U (1 - exp(-y / d)), whose bend at
// the wall is G if d^2 = viscosity U / G. With the speed u at a depth y, its shear is
//
//   viscosity u / y + G d (1 - (d / y) (1 - exp(-y / d)))
//
// which is that of a parabola for a thick layer, and Falkner and Skan's square root for a thin one.
#pragma once

#include <cmath>

#include "compute/inline.hpp"
#include "core/vec.hpp"

namespace bruit::lbm {

// In lattice units, along the wall.
struct NearWall {
  double depth = 0;  // of the rest
  Vec3 velocity;
  Vec3 convection;  // u . grad u
  Vec3 push;        // -grad p
  double viscosity = 0;
};

// `fitted` stays as it is under a layer that is a few cells thick.
BRUIT_INLINE Vec3 with_thin_layer(const Vec3& fitted, const NearWall& flow) {
  // Flow into a sink has 1.15 times the profile's shear, and U is about 1.5 times the nodes' mean speed.
  constexpr double thickening = 1.4;
  constexpr double thickest = 30;
  // Only the part of G that is spent on convection thins the layer. Friction and the pulse take the rest.
  const double drive = sqrt(fmin(dot(flow.push, flow.push), dot(flow.convection, flow.convection)));
  const double speed = sqrt(dot(flow.velocity, flow.velocity));
  if (!(drive * thickest * thickest > flow.viscosity * speed && speed > 0)) {
    return fitted;
  }
  const double layer = thickening * sqrt(flow.viscosity * speed / drive);
  const Vec3 thin = flow.velocity * (flow.viscosity / flow.depth) +
                    flow.push * (layer * (1 + layer / flow.depth * expm1(-flow.depth / layer)));
  return fitted + (thin - fitted) / (1 + layer * layer * layer * layer);
}

}  // namespace bruit::lbm
