// An outlet with no change of velocity along its normal. Each population that would arrive from outside
// is copied from the next node inside, so this runs after each step, as a kernel or a wavefront's job of its
// own.
//
// Departure from the plain copy: it would also force the pressure gradient to zero, which a viscous flow
// can only meet by gaining density for ever. The copy is therefore shifted to the outlet's own density.
#pragma once

#include "lbm/node/reader.hpp"

namespace bruit::lbm {

struct CopyOutflow {
  Reader reader;
  const CopiedNode* nodes;

  // `odd` is the parity of the next step.
  CopyOutflow(const State& state, bool odd) : reader(state, odd), nodes(state.copied) {}

  template <class L>
  BRUIT_INLINE void on(const CopiedNode& outer) const {
    double f[L::q];
    reader.arrivals<L>(outer.inner, f);
    const double shift = outer.density * reader.drive(outer.opening) - moments<L>(f).density;
    // The unknown links are cut, which is all that their slots depend on.
    const Reader::Site site = {outer.node, 0, ~0U, nullptr};
    each<L::q>([&]<int i>() {
      constexpr double w = L::w(i);
      if ((outer.unknown >> i & 1) != 0) {
        reader.write(reader.slot(site, opposite(i)), f[i] + w * shift);
      }
    });
  }

  BRUIT_INLINE void operator()(std::int64_t index) const {
    with_stencil(reader.lattice(), [&]<class L>(L) { on<L>(nodes[index]); });
  }
};

}  // namespace bruit::lbm
