// A flow or a pressure in time: steady, or one period of samples joined by straight lines and repeated.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/series.hpp"

namespace bruit {

class Waveform {
 public:
  Waveform(double steady = 0) : samples_{{0}, {steady}} {}

  // Times rise from 0 to the period, and the last value equals the first.
  Waveform(std::vector<double> times, std::vector<double> values)
      : samples_{std::move(times), std::move(values)} {}

  // With this many samples of function(time).
  template <class Function>
  static Waveform sampled(double period, int samples, const Function& function) {
    Series cycle;
    for (int k = 0; k < samples; ++k) {
      cycle.add(period * k / samples, function(period * k / samples));
    }
    cycle.add(period, cycle.values[0]);
    return {cycle.times, cycle.values};
  }

  bool steady() const { return times().size() == 1; }
  double period() const { return times().back(); }  // 0 when steady
  double at(double time) const {
    return steady() ? values()[0] : samples_.at(time - period() * std::floor(time / period()));
  }
  double mean() const { return samples_.over({0, period()}).mean; }
  // The largest magnitude.
  double peak() const {
    const Statistics range = samples_.over({0, period()});
    return std::max(-range.min, range.max);
  }

  Waveform scaled(double factor) const {
    Waveform result(times(), values());
    std::ranges::transform(values(), result.samples_.values.begin(),
                           [&](double value) { return value * factor; });
    return result;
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
