// A quantity sampled in time, read as straight lines between the samples.
#pragma once

#include <string>
#include <vector>

#include "parallel/archive.hpp"

namespace bruit::blood {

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

  void keep(parallel::Archive& archive, const std::string& name) {
    archive.keep(name + ".times", times);
    archive.keep(name + ".values", values);
  }

  // Beyond its ends, a series keeps its first or last value.
  double at(double time) const;
  Series resampled(const std::vector<double>& new_times) const;
  Statistics over(const Window& window) const;
};

// Of two series with the same times.
Series operator-(Series a, const Series& b);

}  // namespace bruit::blood
