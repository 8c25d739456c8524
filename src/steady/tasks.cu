#include "compute/launch.cuh"
#include "steady/tasks.hpp"

namespace bruit::compute {

template void for_each_on_gpu(const Device&, std::int64_t, const steady::SumBlocks&);
template void for_each_on_gpu(const Device&, std::int64_t, const steady::ChangeBlocks&);

}  // namespace bruit::compute
