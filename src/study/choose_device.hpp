// The device that --device and --threads name.
#pragma once

#include <string>

#include "compute/device.hpp"

namespace bruit::study {

// `choice` is "auto", "cpu", "gpu" or a GPU's number. `threads` also bounds the set-up; 0 leaves it to
// OpenMP.
compute::Device choose_device(const std::string& choice, int threads);

}  // namespace bruit::study
