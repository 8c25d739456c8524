#include "lbm/schedule/resident/kernel.cuh"

template void bruit::lbm::launch_step_kernel<9>(const compute::Device&, const State&, const GpuWork&);
template void bruit::lbm::launch_resident_kernel<9>(const compute::Device&, const State&, const HaloMeshView&,
                                                    int);
