// The loop behind a Sweep, for any instruction set.
#pragma once

#include "lbm/dispatch.hpp"
#include "lbm/layout/node_pack.hpp"
#include "lbm/schedule/sweep.hpp"
#include "lbm/update.hpp"

namespace bruit::lbm {

// Flattened, so that no helper built for one instruction set is left for the linker to give to another.
template <class L, Collision collision, class Set>
[[gnu::flatten]] void sweep_packs(const State& state, NodeId first, NodeId end, bool odd) {
  const StepView<typename Set::Real> view(state);
  PackScratch<L, Set> scratch(state.layout);
  const bool is_lean = state.is_lean();
  const StepView<typename Set::Real> lean = view.lean();
  for (NodeId node = std::max(first, state.layout.first / Set::width * Set::width); node < end;
       node += Set::width) {
    const PackSite site(view.layout, node, Set::width, L::q, odd);
    if (is_lean && site.is_whole && !site.has_record) {
      update<L, collision>(NodePack<L, Set, true>(lean, site, scratch), lean);
    } else {
      update<L, collision>(NodePack<L, Set, false>(view, site, scratch), view);
    }
  }
}

template <template <class> class Set>
Sweep sweep_with(const Method& method) {
  return with_kernel(method, []<class L, Collision collision, class Real>() -> Sweep {
    return sweep_packs<L, collision, Set<Real>>;
  });
}

}  // namespace bruit::lbm
