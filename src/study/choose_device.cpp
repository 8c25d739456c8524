#include "study/choose_device.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <charconv>

#include "core/error.hpp"

namespace bruit::study {

compute::Device choose_device(const std::string& choice, int threads) {
  if (threads > 0) {
    omp_set_num_threads(threads);
  }
  if (choice == "cpu" || (choice == "auto" && compute::gpu_count() == 0)) {
    return compute::Device::cpu(threads);
  }
  int index = 0;
  const char* end = choice.data() + choice.size();
  const std::from_chars_result read = std::from_chars(choice.data(), end, index);
  if (choice != "auto" && choice != "gpu" && (read.ec != std::errc() || read.ptr != end || index < 0)) {
    throw InputError(
        fmt::format("--device {}: this must be auto, cpu, gpu or the number of one GPU", choice));
  }
  return compute::Device::gpu(index);
}

}  // namespace bruit::study
