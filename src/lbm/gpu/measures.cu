#include "lbm/gpu/usual_form.cuh"
#include "lbm/measure/energy.hpp"
#include "lbm/measure/pack_velocities.hpp"

namespace bruit::compute {

template void tally_on_gpu(const Device&, std::int64_t, const lbm::ReadEnergy&, Tally*);
template void tally_on_gpu(const Device&, std::int64_t, const lbm::ReadDissipation&, Tally*);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::PackVelocities&);

}  // namespace bruit::compute
