// `bruit bench`: the speed of whole steps, beside the memory bandwidth measured in the same run.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "compute/device.hpp"

namespace bruit::study {

struct BenchOptions {
  std::vector<std::string> names;      // none means all
  double nodes = 0;                    // 0 means a size that suits the device
  std::vector<std::string> overrides;  // as for a case
  bool json = false;
};

std::string bench(const BenchOptions& options, const compute::Device& device, std::FILE* log);

}  // namespace bruit::study
