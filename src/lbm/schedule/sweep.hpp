// Updates a range of nodes on one CPU thread, in the widest packs that the device allows.
#pragma once

#include "compute/device.hpp"
#include "lbm/layout/state.hpp"

namespace bruit::lbm {

// `first` is a multiple of group_size.
using Sweep = void (*)(const State& state, NodeId first, NodeId end, bool odd);

Sweep choose_sweep(const Method& method, compute::Simd simd);
int pack_width(const Method& method, compute::Simd simd);

// Each is compiled for its instruction set, and may be called only on a processor that has it.
Sweep sweep_avx2(const Method& method);
Sweep sweep_avx512(const Method& method);

}  // namespace bruit::lbm
