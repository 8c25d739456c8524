#include "lbm/schedule/gpu_kernel.cuh"

template void bruit::lbm::launch_step_kernel<true>(const compute::Device&, const State&, const GpuWork&);
