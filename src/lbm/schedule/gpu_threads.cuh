// What the GPU's step kernels share: how many threads they run, and how blocks tell each other of progress.
#pragma once

#include <algorithm>
#include <cuda/atomic>

namespace bruit::lbm {

// As many to a multiprocessor as fit without spilling registers, in multiples of 128.
template <class L, class Real, bool lean>
constexpr int most_threads() {
  const int registers = (L::q + (lean ? 12 : 22)) * sizeof(Real) / 4 + 32;
  return 128 * std::min(8, 512 / ((registers + 7) / 8 * 8));
}

using Counter = cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>;

}  // namespace bruit::lbm
