#include "core/series.hpp"

#include <algorithm>
#include <cmath>

#include "core/extremes.hpp"

namespace bruit {

double Series::at(double time) const {
  const auto next = std::upper_bound(times.begin(), times.end(), time) - times.begin();
  if (next == 0 || next == std::ssize(times)) {
    return next == 0 ? values.front() : values.back();
  }
  return std::lerp(values[next - 1], values[next],
                   (time - times[next - 1]) / (times[next] - times[next - 1]));
}

Series Series::resampled(const std::vector<double>& new_times) const {
  Series result;
  for (const double time : new_times) {
    result.add(time, at(time));
  }
  return result;
}

Statistics Series::over(const Window& window) const {
  double last_time = window.from;
  double last_value = at(window.from);
  Statistics result = {last_value, last_value, last_value};
  double integral = 0;
  const auto reach = [&](double time, double value) {
    integral += (time - last_time) * (value + last_value) / 2;
    result.min = smaller_or_nan(result.min, value);
    result.max = larger_or_nan(result.max, value);
    last_time = time;
    last_value = value;
  };
  auto k = std::upper_bound(times.begin(), times.end(), window.from) - times.begin();
  for (; k < std::ssize(times) && times[k] < window.to; ++k) {
    reach(times[k], values[k]);
  }
  if (window.to > window.from) {
    reach(window.to, at(window.to));
    result.mean = std::clamp(integral / (window.to - window.from), result.min, result.max);
  }
  return result;
}

Series operator-(Series a, const Series& b) {
  for (std::size_t k = 0; k < a.values.size(); ++k) {
    a.values[k] -= b.values[k];
  }
  return a;
}

}  // namespace bruit
