// A flow rate in time: steady, or one period of samples joined by straight lines and repeated.
#pragma once

#include <utility>
#include <vector>

#include "blood/series.hpp"

namespace bruit::blood {

class Waveform {
 public:
  explicit Waveform(double steady = 0) : samples_{{0}, {steady}} {}

  // Times rise from 0 to the period, and the last value equals the first.
  Waveform(std::vector<double> times, std::vector<double> values)
      : samples_{std::move(times), std::move(values)} {}

  bool steady() const { return times().size() == 1; }
  double period() const { return times().back(); }  // 0 when steady
  double at(double time) const;
  double mean() const { return samples_.over({0, period()}).mean; }
  double peak() const;  // the largest magnitude

  const std::vector<double>& times() const { return samples_.times; }
  const std::vector<double>& values() const { return samples_.values; }

 private:
  Series samples_;
};

}  // namespace bruit::blood
