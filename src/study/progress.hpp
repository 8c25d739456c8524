// A progress bar with the time left. Away from a terminal it prints a line now and then instead.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

#include "compute/stopwatch.hpp"

namespace bruit::study {

class ProgressBar {
 public:
  explicit ProgressBar(std::FILE* stream);

  // `total` is only a guess when the run stops by itself.
  void show(std::int64_t done, std::int64_t total, bool is_guess);
  // Clears the bar, so that other text can follow.
  void clear();

 private:
  std::FILE* stream_;
  bool is_terminal_;
  bool is_shown_ = false;
  double next_ = 0.3;
  compute::Stopwatch watch_;
};

// Such as "45 s" or "2 h 10 min".
std::string duration_text(double seconds);

}  // namespace bruit::study
