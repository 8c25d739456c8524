#include "compute/launch.cuh"
#include "lbm/readings.hpp"

namespace bruit::compute {

template void tally_on_gpu(const Device&, std::int64_t, const lbm::ReadProbes&, Tally*);
template void tally_on_gpu(const Device&, std::int64_t, const lbm::SurveyNodes&, Tally*);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::CopyFlow&);

}  // namespace bruit::compute
