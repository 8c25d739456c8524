#include "lbm/schedule/resident/kernel.cuh"

template void bruit::lbm::launch_resident_kernel<false>(const compute::Device&, const State&,
                                                        const HaloMeshView&, int);
