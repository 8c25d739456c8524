// `bruit bench`: the speed of whole steps, beside the memory bandwidth measured in the same run.
#pragma once

#include "run/context.hpp"

namespace bruit::verify {

struct BenchOptions {
  std::vector<std::string> names;      // none means all
  double nodes = 0;                    // 0 means a size that suits the device
  std::vector<std::string> overrides;  // as for a case
  bool json = false;
};

// Only the process with the leading part gets any text.
std::string bench(const BenchOptions& options, const Devices& devices);

}  // namespace bruit::verify
