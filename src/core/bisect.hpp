// Where a condition stops holding.
#pragma once

namespace bruit {

// `is_below` holds from `low` up to that place, and not from there to `high`.
template <class Test>
double bisect(double low, double high, Test is_below) {
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (low + high) / 2;
    (is_below(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace bruit
