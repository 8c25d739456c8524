#include "compute/launch.cuh"
#include "lbm/wall/tasks.hpp"

namespace bruit::compute {

template void for_each_on_gpu(const Device&, std::int64_t, const lbm::ReadStress&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::AddWall&);

}  // namespace bruit::compute
