#include "blood/waveform.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bruit::blood {

Waveform::Waveform(std::vector<double> times, std::vector<double> values)
    : times_(std::move(times)), values_(std::move(values)) {}

double Waveform::at(double time) const {
  if (steady()) {
    return values_[0];
  }
  const double phase = time - period() * std::floor(time / period());
  const auto next = std::upper_bound(times_.begin() + 1, times_.end() - 1, phase) - times_.begin();
  const double fraction = (phase - times_[next - 1]) / (times_[next] - times_[next - 1]);
  return std::lerp(values_[next - 1], values_[next], fraction);
}

double Waveform::mean() const {
  if (steady()) {
    return values_[0];
  }
  double volume = 0;
  for (std::size_t k = 1; k < times_.size(); ++k) {
    volume += (times_[k] - times_[k - 1]) * (values_[k] + values_[k - 1]) / 2;
  }
  return volume / period();
}

double Waveform::peak() const {
  const auto [low, high] = std::minmax_element(values_.begin(), values_.end());
  return std::max(-*low, *high);
}

}  // namespace bruit::blood
