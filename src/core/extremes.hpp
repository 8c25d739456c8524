// Extremes that keep a NaN, which std::max and std::min pass over or forget.
#pragma once

#include <cmath>

namespace bruit {

inline double larger_or_nan(double a, double b) {
  return std::isnan(a) || a >= b ? a : b;
}

inline double smaller_or_nan(double a, double b) {
  return std::isnan(a) || a <= b ? a : b;
}

}  // namespace bruit
