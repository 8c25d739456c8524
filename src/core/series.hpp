// A quantity sampled in time, read as straight lines between the samples.
#pragma once

#include <vector>

namespace bruit {

struct Window {
  double from = 0;
  double to = 0;
};

struct Statistics {
  double mean = 0;
  double min = 0;
  double max = 0;
};

struct Series {
  std::vector<double> times;  // rising
  std::vector<double> values;

  void add(double time, double value) {
    times.push_back(time);
    values.push_back(value);
  }

  // Beyond its ends, a series keeps its first or last value.
  double at(double time) const;
  Series resampled(const std::vector<double>& new_times) const;
  // A NaN within the window makes all three NaN.
  Statistics over(const Window& window) const;
};

// Of two series with the same times.
Series operator-(Series a, const Series& b);

}  // namespace bruit
