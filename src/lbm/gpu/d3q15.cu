#include "lbm/schedule/gpu_kernel.cuh"

template void bruit::lbm::launch_step_kernel<15>(const compute::Device&, const State&, const GpuWork&);
