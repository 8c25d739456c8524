#include "compute/launch.cuh"
#include "gas/tasks.hpp"

namespace bruit::compute {

template void for_each_on_gpu(const Device&, std::int64_t, const gas::SumResiduals<float>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::SumResiduals<double>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::BeginStep<float>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::BeginStep<double>&);

}  // namespace bruit::compute
