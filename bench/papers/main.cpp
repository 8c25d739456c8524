// bruit-papers: repeats the experiments of two papers, and fails unless they give the product's flow.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string_view>

#include "papers/measure.hpp"
#include "papers/papers.hpp"

namespace bruit::papers {
namespace {

int run_papers(std::span<char*> arguments) {
  Options options;
  std::string_view paper;
  for (const std::string_view argument : arguments) {
    if (argument == "--quick") {
      options.quick = true;
    } else if (paper.empty() && (argument == "indirect" || argument == "addressing")) {
      paper = argument;
    } else {
      fmt::print(stderr, "usage: bruit-papers [indirect|addressing] [--quick]\n");
      return 2;
    }
  }
  if (compute::gpu_count() > 0) {
    options.gpu = compute::Device::gpu();
  }
  fmt::print("{}; {}\n", compute::Device::cpu().name(), options.gpu ? options.gpu->name() : "no GPU");
  double largest = 0;
  if (paper != "addressing") {
    largest = std::max(largest, run_indirect(options));
  }
  if (paper != "indirect") {
    largest = std::max(largest, run_addressing(options));
  }
  const bool agrees = largest <= tolerance;
  fmt::print("\nThe largest difference from the product's flow is {:.1e}, {} the limit of {:.0e}.\n", largest,
             agrees ? "within" : "above", tolerance);
  return agrees ? 0 : 1;
}

}  // namespace
}  // namespace bruit::papers

int main(int count, char** arguments) {
  try {
    return bruit::papers::run_papers({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bruit-papers: %s\n", error.what());
    return 1;
  }
}
