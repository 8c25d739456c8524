// One time step of one node, or of one pack of nodes. Every schedule on every device runs this.
#pragma once

#include "lbm/boundary/bouzidi.hpp"
#include "lbm/collision/bgk.hpp"
#include "lbm/collision/force.hpp"
#include "lbm/collision/regularised.hpp"
#include "lbm/rheology/smagorinsky.hpp"
#include "lbm/state.hpp"

namespace bruit::lbm {

template <class L, Collision collision, class T, class Real>
BRUIT_INLINE void collide(T (&f)[L::q], const Moments<T>& m, T tau, T rate, const StepView<Real>& view) {
  const bool eddies = view.turbulence != Turbulence::none;
  Symmetric<T> stress;
  if (eddies || collision == Collision::regularised) {
    stress = nonequilibrium_stress<L>(f, m);
  }
  if (eddies) {
    rate = T(1) / relaxation_time_smagorinsky(tau, stress);
  }
  if constexpr (collision == Collision::bgk) {
    collide_bgk<L>(f, m, rate);
  } else {
    collide_regularised<L>(f, m, stress, rate);
  }
}

// `node` is a Node or a NodePack.
template <class L, Collision collision, class Access, class Real>
BRUIT_INLINE void update(Access node, const StepView<Real>& view) {
  using T = typename Access::Number;
  T f[L::q];
  node.load(f);
  if (node.has_cuts()) {
    each_pair<L>([&]<int i, int o>() { bouzidi_on_arrival(f[i], f[o], node.mix(i), node.is_cut(i)); });
  }

  Moments<T> m = moments<L>(f);
  T tau = T(view.tau);
  T rate = T(view.rate);
  Vec<T> force;
  if (node.has_role()) {
    tau = larger(tau, T(0.5) + T(view.sponge_tau) * node.sponge());
    rate = T(1) / tau;
    force = node.acceleration();
    m.momentum += force * T(0.5);
    m.velocity = m.momentum;
    add_half_force<L>(f, m.velocity, force);
  }
  node.report_unless(dot(m.velocity, m.velocity) < T(runaway_speed * runaway_speed));

  collide<L, collision>(f, m, tau, rate, view);

  if (node.has_role()) {
    add_half_force<L>(f, m.velocity, force);
    node.add_pushes(f);
  }
  if (node.has_cuts()) {
    each_pair<L>([&]<int i, int o>() { bouzidi_on_leaving(f[i], f[o], node.mix(i), node.is_cut(i)); });
  }
  f[0] += node.unless_cut(T(compute::read_constant(&view.controls->source)));
  node.store(f);
}

}  // namespace bruit::lbm
