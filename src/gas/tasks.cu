#include "compute/launch.cuh"
#include "gas/multigrid/tasks.hpp"
#include "gas/tasks.hpp"

namespace bruit::compute {

template void for_each_on_gpu(const Device&, std::int64_t, const gas::SumResiduals<float>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::SumResiduals<double>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::BeginStep<float>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::BeginStep<double>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::DistributeChanges<float>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::DistributeChanges<double>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::GatherChanges<float>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::GatherChanges<double>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::InterpolateChanges<float>&);
template void for_each_on_gpu(const Device&, std::int64_t, const gas::InterpolateChanges<double>&);

}  // namespace bruit::compute
