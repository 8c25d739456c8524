// How fast a device's memory is: the yardstick for a memory-bound solver.
#pragma once

#include "compute/device.hpp"

namespace bruit::compute {

// Bytes read plus bytes written each second, as the median of several passes over an array far larger
// than the caches. A GPU copies the array, and a CPU updates it in place, since each is best at that.
double measure_bandwidth(const Device& device);

}  // namespace bruit::compute
