// The tasks that change a flow. They run after an even number of steps, when a node's slots hold what is
// about to arrive at it.
#pragma once

#include "lbm/node/reader.hpp"

namespace bruit::lbm {

struct Nudge {
  NodeId node = 0;
  Vec3 momentum;
};

struct AddMomentum {
  Reader reader;
  const Nudge* nudges;

  BRUIT_INLINE void operator()(std::int64_t index) const {
    const Reader::Site site = reader.site(nudges[index].node);
    with_stencil(reader.lattice(), [&]<class L>(L) {
      each<L::q - 1>([&]<int k>() {
        constexpr double w = L::w(k + 1);
        const std::int64_t slot = reader.slot(site, opposite(k + 1));
        reader.write(slot, reader.read(slot) + 3 * w * along<L, k + 1>(nudges[index].momentum));
      });
    });
  }
};

// Gives the nodes from `first` on other flows, and leaves their stresses as they are.
struct ChangeFlow {
  Reader reader;
  NodeId first;
  const NodeFlow* flows;

  BRUIT_INLINE void operator()(std::int64_t index) const {
    const Reader::Site site = reader.site(static_cast<NodeId>(first + index));
    const NodeFlow now = reader.flow(site.node);
    with_stencil(reader.lattice(), [&]<class L>(L) {
      each<L::q>([&]<int i>() {
        const auto equilibrium = [&](const NodeFlow& flow) {
          const double speed = along<L, i>(flow.velocity);
          return flow.density + (reader.standard() ? 1 + flow.density : 1) *
                                    (speed * (3 + 4.5 * speed) - 1.5 * dot(flow.velocity, flow.velocity));
        };
        constexpr double w = L::w(i);
        const std::int64_t slot = reader.arrival_slot(site, i);
        reader.write(slot, reader.read(slot) + w * (equilibrium(flows[index]) - equilibrium(now)));
      });
    });
  }
};

// Turns a flow into the same flow at a time step that is `ratio` times as long. Velocities and viscous
// stresses grow with the ratio. Pressures grow with its square, and so does the rest of the equilibrium's
// even part. They count from their mean, which keeps the mass.
struct ChangePace {
  Reader reader;
  NodeId first;
  double ratio;
  double mean_density;
  bool has_corrections;

  BRUIT_INLINE void operator()(std::int64_t index) const {
    const Reader::Site site = reader.site(static_cast<NodeId>(first + index));
    const NodeFlow flow = reader.flow(site.node);
    const double isotropic =
        ratio * (flow.density - 1.5 * dot(flow.velocity, flow.velocity)) - (ratio + 1) * mean_density;
    with_stencil(reader.lattice(), [&]<class L>(L) {
      each<L::q>([&]<int i>() {
        constexpr double w = L::w(i);
        const double speed = along<L, i>(flow.velocity);
        const std::int64_t slot = reader.arrival_slot(site, i);
        reader.write(slot,
                     ratio * reader.read(slot) + (ratio - 1) * w * (isotropic + 4.5 * ratio * speed * speed));
      });
      for (int row = 0; row < L::pairs + rows_after_pairs && has_corrections && site.flags > role_flag;
           ++row) {
        const double factor = row == L::pairs + push_row ? ratio * ratio : ratio;
        reader.set_correction(site, row, factor * reader.correction(site, row));
      }
    });
  }
};

}  // namespace bruit::lbm
