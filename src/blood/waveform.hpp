// A flow rate in time: steady, or one period of samples joined by straight lines and repeated.
#pragma once

#include <vector>

namespace bruit::blood {

class Waveform {
 public:
  explicit Waveform(double steady = 0) : times_{0}, values_{steady} {}

  // Times rise from 0 to the period, and the last value equals the first.
  Waveform(std::vector<double> times, std::vector<double> values);

  bool steady() const { return times_.size() == 1; }
  double period() const { return times_.back(); }  // 0 when steady
  double at(double time) const;
  double mean() const;
  double peak() const;  // the largest magnitude

  const std::vector<double>& times() const { return times_; }
  const std::vector<double>& values() const { return values_; }

 private:
  std::vector<double> times_;
  std::vector<double> values_;
};

}  // namespace bruit::blood
