// The steps at which a run of any model writes its fields, other than the last.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace bruit::study {

class FrameSchedule {
 public:
  // With no interval there are none. A run that resumes at step `first` has written those up to it.
  FrameSchedule(std::optional<double> interval, double time_step, std::int64_t first)
      : interval_(interval), time_step_(time_step) {
    if (first > 0) {
      pass(first);
    }
  }

  std::int64_t next() const {
    return interval_ ? std::llround(frames_ * *interval_ / time_step_)
                     : std::numeric_limits<std::int64_t>::max();
  }

  // Moves on to the first frame after this step, and says whether one was due.
  bool pass(std::int64_t step) {
    const bool is_due = next() <= step;
    while (next() <= step) {
      ++frames_;
    }
    return is_due;
  }

 private:
  std::optional<double> interval_;
  double time_step_;
  int frames_ = 0;
};

}  // namespace bruit::study
