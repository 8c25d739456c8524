// The experiments. Each prints a Markdown table, and gives the largest difference from the product's flow.
#pragma once

#include <optional>

#include "compute/device.hpp"

namespace bruit::papers {

struct Options {
  std::optional<compute::Device> gpu;
  bool quick = false;  // tiny grids, for the check of the flows alone
};

double run_indirect(const Options& options);
double run_addressing(const Options& options);

}  // namespace bruit::papers
