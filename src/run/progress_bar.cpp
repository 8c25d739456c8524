#include "run/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace bruit {

ProgressBar::ProgressBar(std::FILE* stream) : stream_(stream), is_terminal_(isatty(fileno(stream)) != 0) {}

void ProgressBar::show(const Completion& completion) {
  const auto [done, total, is_guess] = completion;
  const double now = watch_.seconds();
  if (now < next_ || done == 0) {
    return;
  }
  next_ = now + (is_terminal_ ? 0.2 : std::clamp(now, 5.0, 60.0));
  constexpr int width = 30;
  const double fraction = static_cast<double>(done) / static_cast<double>(total);
  const std::string line =
      fmt::format("[{:<{}}] {:3.0f}%  {}{} left", std::string(std::lround(fraction * width), '#'), width,
                  100 * fraction, is_guess ? "about " : "", duration_text(now * (1 / fraction - 1)));
  fmt::print(stream_, "{}{}{}", is_terminal_ ? "\r" : "", line, is_terminal_ ? "\033[K" : "\n");
  std::fflush(stream_);
  is_shown_ = is_terminal_;
}

void ProgressBar::clear() {
  if (is_shown_) {
    fmt::print(stream_, "\r\033[K");
    is_shown_ = false;
  }
}

std::string duration_text(double seconds) {
  const long long whole = std::llround(std::ceil(seconds));
  if (whole < 120) {
    return fmt::format("{} s", whole);
  }
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace bruit
