#include "gas/multigrid/stage.hpp"

namespace bruit::gas {

// Flattened, so that no helper built for this instruction set is left for the linker to give to another.
template <class Real>
[[gnu::flatten]] void run_items_avx2(const Stage<Real>& stage, int which_case, int first, int end) {
  run_items(stage, which_case, first, end);
}

template void run_items_avx2(const Stage<float>&, int, int, int);
template void run_items_avx2(const Stage<double>&, int, int, int);

}  // namespace bruit::gas
