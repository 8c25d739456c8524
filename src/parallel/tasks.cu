#include "compute/launch.cuh"
#include "parallel/tasks.hpp"

namespace bruit::compute {

template void for_each_on_gpu(const Device&, std::int64_t, const parallel::MoveElements<float>&);
template void for_each_on_gpu(const Device&, std::int64_t, const parallel::MoveElements<double>&);
template void for_each_on_gpu(const Device&, std::int64_t, const parallel::AddTallies&);

}  // namespace bruit::compute
