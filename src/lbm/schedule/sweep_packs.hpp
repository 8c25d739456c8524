// The loop behind a Sweep, for any instruction set.
#pragma once

#include "lbm/layout/node_pack.hpp"
#include "lbm/method/kernels.hpp"
#include "lbm/node/update.hpp"
#include "lbm/schedule/sweep.hpp"

namespace bruit::lbm {

// Flattened, so that no helper built for one instruction set is left for the linker to give to another.
template <class L, Collision collision, class Set>
[[gnu::flatten]] void sweep_packs(const State& state, NodeId first, NodeId end, bool odd) {
  const StepView<typename Set::Real> view(state);
  PackScratch<L, Set> scratch(state.layout);
  constexpr bool has_lean = !NodePack<L, Set, false>::is_fallback;
  const bool is_lean = state.is_lean();
  const StepView<typename Set::Real> lean = view.lean();
  for (NodeId node = std::max(first, state.layout.first / Set::width * Set::width); node < end;
       node += Set::width) {
    const PackSite site(view.layout, node, Set::width, L::q, odd);
    if (has_lean && is_lean && site.is_whole && !site.has_record) {
      update<L, collision>(NodePack<L, Set, has_lean>(lean, site, scratch), lean);
    } else {
      update<L, collision>(NodePack<L, Set, false>(view, site, scratch), view);
    }
  }
}

template <template <class> class Set>
Sweep sweep_with(const Method& method) {
  return with_stencil(method.lattice, [&]<class L>(L) {
    return with_kernel<L, Sweep>(method, []<Collision collision, class Real>() -> Sweep {
      return sweep_packs<L, collision, Set<Real>>;
    });
  });
}

}  // namespace bruit::lbm
