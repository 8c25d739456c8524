// A progress bar with the time left. Away from a terminal it prints a line now and then instead.
#pragma once

#include <cstdio>

#include "compute/stopwatch.hpp"
#include "run/model.hpp"

namespace bruit {

class ProgressBar {
 public:
  explicit ProgressBar(std::FILE* stream);

  void show(const Completion& completion);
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

}  // namespace bruit
