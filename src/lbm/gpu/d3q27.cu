#include "lbm/schedule/gpu_kernel.cuh"

template void bruit::lbm::launch_step_kernel<27>(const compute::Device&, const State&, const GpuWork&);
