#include "blood/couple.hpp"
#include "blood/shape_inlet.hpp"
#include "compute/launch.cuh"

namespace bruit::compute {

template void for_each_on_gpu(const Device&, std::int64_t, const blood::Couple&);
template void for_each_on_gpu(const Device&, std::int64_t, const blood::ShapeInlet&);

}  // namespace bruit::compute
