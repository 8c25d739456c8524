#include "compute/bandwidth.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "compute/buffer.hpp"
#include "compute/pack.hpp"
#include "compute/stopwatch.hpp"

namespace bruit::compute {
namespace {

// Four streams at once keep more requests in flight than one does.
void update_in_place(const Device& device, double* values, std::int64_t count) {
  using Two = Vector<double, 2>;
  constexpr int streams = 4;
  constexpr int line = 4;
  auto* pairs = reinterpret_cast<Two*>(values);
  const std::int64_t length = count / 2 / streams;
#pragma omp parallel for num_threads(device.threads())
  for (std::int64_t i = 0; i < length; i += line) {
    each<streams * line>([&]<int k>() { pairs[k / line * length + i + k % line] += 1.0; });
  }
}

}  // namespace

double measure_bandwidth(const Device& device) {
  // The small extra keeps the streams from falling on the same cache sets.
  const std::int64_t count = (std::int64_t{1} << 27) + 4 * 8 * 17;
  const Buffer<double> array(device, device.is_gpu() ? 2 * count : count);
  const int passes = device.is_gpu() ? 10 : 1;
  std::array<double, 7> rates{};
  for (double& rate : rates) {
    const Stopwatch watch;
    for (int pass = 0; pass < passes; ++pass) {
      if (device.is_gpu()) {
        device.upload(array.data() + count, array.data(), count * sizeof(double));
      } else {
        update_in_place(device, array.data(), count);
      }
    }
    device.wait();
    rate = 2.0 * passes * static_cast<double>(count * sizeof(double)) / watch.seconds();
  }
  std::sort(rates.begin(), rates.end());
  return rates[rates.size() / 2];
}

}  // namespace bruit::compute
