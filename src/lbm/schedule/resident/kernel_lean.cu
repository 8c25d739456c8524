#include "lbm/schedule/resident/kernel.cuh"

template void bruit::lbm::launch_resident_kernel<true>(const compute::Device&, const State&,
                                                       const HaloMeshView&, int);
