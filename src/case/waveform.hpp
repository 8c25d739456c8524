// A flow rate in time: steady, or one period of samples joined by straight lines and repeated.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/series.hpp"

namespace bruit {

class Waveform {
 public:
  explicit Waveform(double steady = 0) : samples_{{0}, {steady}} {}

  // Times rise from 0 to the period, and the last value equals the first.
  Waveform(std::vector<double> times, std::vector<double> values)
      : samples_{std::move(times), std::move(values)} {}

  bool steady() const { return times().size() == 1; }
  double period() const { return times().back(); }  // 0 when steady
  double at(double time) const {
    return samples_.at(steady() ? 0 : time - period() * std::floor(time / period()));
  }
  double mean() const { return samples_.over({0, period()}).mean; }
  // The largest magnitude.
  double peak() const {
    const Statistics range = samples_.over({0, period()});
    return std::max(-range.min, range.max);
  }

  const std::vector<double>& times() const { return samples_.times; }
  const std::vector<double>& values() const { return samples_.values; }

  double start = 0;  // the time of the first sample on its file's clock
  // Where the case leaves the period or the phase open, and Bruit chose another: the cycle from the first
  // sample to the last. A checkpoint may be tied to that.
  std::shared_ptr<const Waveform> first_to_last;

 private:
  Series samples_;
};

}  // namespace bruit
