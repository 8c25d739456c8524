// Everything that a step needs, as values and pointers that are cheap to hand to a kernel.
#pragma once

#include "lbm/collision/damping.hpp"
#include "lbm/layout/view.hpp"
#include "lbm/method/method.hpp"
#include "lbm/rheology/carreau_yasuda.hpp"

namespace bruit::lbm {

// What changes from one launch to the next lives in device memory.
struct Controls {
  double source = 0;  // density added each step to every node that has no flags
  Vec3 force;
  double refill_haste = 0;          // added to the walls' refill_rate
  std::uint32_t first_runaway = 0;  // 1 + the first node whose speed passed runaway_speed or was not a number
  std::uint32_t sound_intervals = 0;  // before then, if there are several parts or levels
};

inline constexpr double runaway_speed = 0.4;

struct State {
  Method method;
  double viscosity = 0;
  double sponge_viscosity = 0;
  double peak_speed = 0;
  int pace = 1;  // ticks in a step
  bool forced = false;
  LayoutView layout;
  void* populations = nullptr;
  void* corrections = nullptr;  // in the same precision; null without quadratic walls
  // For each record, the links along which its node shares its refill.
  const std::uint32_t* sharing = nullptr;
  const Drive* drives = nullptr;
  Controls* controls = nullptr;
  const RheologyPiece* rheology = nullptr;  // null for a Newtonian fluid
  const CopiedNode* copied = nullptr;       // null without a Neumann outlet

  // Most runs use none of these. As run-time switches they spill a GPU's registers, so kernels have a form
  // without them.
  bool is_lean() const {
    return !forced && method.equilibrium == Equilibrium::incompressible && rheology == nullptr &&
           layout.sides == nullptr && copied == nullptr;
  }
};

// A State in the number type of one kernel.
template <class Real>
struct StepView {
  explicit StepView(const State& state)
      : layout(state.layout),
        rest(static_cast<Real*>(state.populations)),
        corrections(static_cast<const Real*>(state.corrections)),
        drives(state.drives),
        controls(state.controls),
        rheology(state.rheology),
        tau(static_cast<Real>(0.5 + 3 * state.viscosity)),
        rate(1 / tau),
        sponge_tau(static_cast<Real>(3 * state.sponge_viscosity / Role::sponge_steps)),
        damping(state.peak_speed, state.viscosity),
        turbulence(state.method.turbulence),
        viscosity_varies(turbulence != Turbulence::none || rheology != nullptr),
        standard(state.method.equilibrium == Equilibrium::standard),
        forced(state.forced) {
    for (int pair = 0; pair < link_count(state.method.lattice) / 2; ++pair) {
      pairs[pair] = rest + layout.pair_start(2 * pair + 1);
    }
  }

  // The same view of a lean state, in which the compiler can see that it is.
  BRUIT_INLINE StepView lean() const {
    StepView view = *this;
    view.forced = false;
    view.standard = false;
    view.rheology = nullptr;
    view.layout.sides = nullptr;
    return view;
  }

  BRUIT_INLINE Real* pair_of(int link) const { return pairs[(link - 1) / 2]; }

  LayoutView layout;
  Real* rest;
  Real* pairs[most_links / 2] = {};
  const Real* corrections;
  const Drive* drives;
  Controls* controls;
  const RheologyPiece* rheology;
  Real tau;
  Real rate;
  Real sponge_tau;  // for each step of Role::sponge
  Damping<Real> damping;
  Turbulence turbulence;
  bool viscosity_varies;
  bool standard;
  bool forced;
};

}  // namespace bruit::lbm
