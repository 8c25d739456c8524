// `bruit validate`: the solver against exact solutions and published results.
#pragma once

#include <cstdio>
#include <vector>

#include "compute/device.hpp"

namespace bruit::verify {

struct ValidateOptions {
  std::vector<std::string> names;  // none means all
  bool quick = false;
  bool json = false;
};

struct Validation {
  std::string text;
  bool passed = false;
};

Validation validate(const ValidateOptions& options, const compute::Device& device, std::FILE* log);

}  // namespace bruit::verify
