// Turns a flow into the same flow at a time step that is `ratio` times as long.
//
// On the lattice, velocities and viscous stresses grow with the ratio. Pressures grow with its square, and so
// does the rest of the equilibrium's even part. Pressures count from their mean, which keeps the mass.
#pragma once

#include "lbm/node/reader.hpp"

namespace bruit::lbm {

// Only after an even number of steps, when a node's slots hold what is about to arrive at it.
struct ChangePace {
  Reader reader;
  NodeId first;
  double ratio;
  double mean_density;
  bool has_corrections;

  BRUIT_INLINE void operator()(std::int64_t index) const {
    const Reader::Site site = reader.site(static_cast<NodeId>(first + index));
    const NodeFlow flow = reader.flow(site.node);
    const double isotropic = ratio * (flow.density - 1.5 * dot(flow.velocity, flow.velocity)) - (ratio + 1) * mean_density;
    with_stencil(reader.lattice(), [&]<class L>(L) {
      each<L::q>([&]<int i>() {
        constexpr double w = L::w(i);
        const double speed = along<L, i>(flow.velocity);
        const std::int64_t slot = i == 0 ? site.node : reader.slot(site, i);
        reader.write(slot, ratio * reader.read(slot) + (ratio - 1) * w * (isotropic + 4.5 * ratio * speed * speed));
      });
      for (int row = 0; row < L::pairs + rows_after_pairs && has_corrections && site.flags > role_flag; ++row) {
        const double factor = row == L::pairs + push_row ? ratio * ratio : ratio;
        reader.set_correction(site, row, factor * reader.correction(site, row));
      }
    });
  }
};

}  // namespace bruit::lbm
