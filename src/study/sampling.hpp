// The steps at which probes are read and means are added to.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "study/simulation.hpp"

namespace bruit::study {

// Samples from 1 on make the means. Those of a periodic flow are at evenly spaced phases. None depends on the
// run's length, so a run may be resumed with another.
class Sampling {
 public:
  explicit Sampling(const Plan& plan) {
    if (!plan.resolved.output.average_from) {
      return;
    }
    const double first = *plan.resolved.output.average_from / plan.timing.step;
    origin_ = plan.period > 0 ? first : (std::ceil(first / interval_) - 1) * interval_;
    if (const double cycle = plan.period / plan.timing.step; cycle > 0) {
      per_cycle_ = std::llround(std::ceil(cycle / interval_));
      interval_ = std::max(1.0, cycle / static_cast<double>(per_cycle_));
    }
  }

  std::int64_t step_of(std::int64_t sample) const {
    return std::llround(origin_ + static_cast<double>(sample) * interval_);
  }
  std::int64_t first_after(std::int64_t step) const {
    std::int64_t sample = std::llround((static_cast<double>(step) - origin_) / interval_) - 1;
    while (step_of(sample) <= step) {
      ++sample;
    }
    return sample;
  }
  bool ends_cycle(std::int64_t sample) const { return per_cycle_ > 0 && sample % per_cycle_ == 0; }

 private:
  double origin_ = 0;
  double interval_ = 32;
  std::int64_t per_cycle_ = 0;
};

}  // namespace bruit::study
