#include "lbm/schedule/wavefront.hpp"
namespace bruit::lbm { void sweep_wave_on_gpu(const compute::Device&, const State&, const WaveView&) {} }
